import os
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from scorewire.cli import main
from scorewire.cli.catalogue import ENTRIES, Family, name_of
from tests.support.needs import ROOT

NAMES = [
    name if command is entry else f"{name} {name_of(command)}"
    for name, entry in ENTRIES.items()
    for command in (entry.commands if isinstance(entry, Family) else [entry])
]


@pytest.fixture
def printed(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["scorewire", *arguments])
        with pytest.raises(SystemExit, match="0"):
            main()
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("name", NAMES)
def test_each_command_has_an_example_and_a_version(printed, name):
    assert f"scorewire {name}" in printed(*name.split(), "--help").partition("Example")[2]
    assert printed(*name.split(), "--version") == f"scorewire {version('scorewire')}\n"


def test_with_no_command_it_lists_them_on_one_screen(printed):
    listing = printed().partition("Commands:")[2]
    assert re.findall(r"(?m)^  (\w+) ", listing) == list(ENTRIES)
    assert "...\n" not in listing
    assert len(listing.splitlines()) <= 32
    assert printed("--version") == f"scorewire {version('scorewire')}\n"


def test_a_first_word_alone_lists_what_may_follow_it(printed):
    assert re.findall(r"(?m)^  (\w+) ", printed("token").partition("Commands:")[2]) == [
        "add",
        "list",
        "revoke",
    ]


def test_the_manual_lists_every_command():
    manual = (ROOT / "docs/commands.md").read_text()
    assert [name for name in NAMES if not re.search(rf"(?m)^\|.*`{name}\b", manual)] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["feeed"], "feeed"),
        (["feed", "sample.txt"], "--match"),
        (["simulate", "--seed", "x"], "--seed"),
        (["board", "--sport", "golf"], "basketball or football"),
        (["board", "--url", "ftp://localhost"], "must look like"),
        (["clean", "no\nsuch\x1b[2J"], r"Cannot read no\nsuch\x1b[2J: No such file"),
    ],
)
def test_a_wrong_use_is_one_line_and_exit_code_2(shell, arguments, cause):
    code, message = shell.refusal(*arguments)
    assert code == 2
    assert cause in message


@pytest.mark.parametrize("arguments", [["simulate"], ["clean", "sample.txt"], ["--help"]])
def test_a_closed_pipe_ends_it_quietly(shell, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    process = shell.start(*arguments, stdout=writer)
    os.close(writer)
    assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_command_loads_nothing_heavy_before_it_runs():
    code = "import sys, scorewire.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"asyncio", "dateutil", "httpx", "rich", "starlette", "uvicorn", "websockets"} & set(
        loaded.stdout.split()
    )
