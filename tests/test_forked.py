"""A forked `scorewire` is as good as a new interpreter, and hides no fault of one."""

import re
import signal
import subprocess
import sys

import pytest

from tests.support import forked
from tests.support.calls import get, start
from tests.support.needs import ROOT
from tests.support.process import SCOREWIRE, clean_environment
from tests.support.timing import PATIENCE


@pytest.mark.parametrize("arguments", [["clean", "-"], ["clean", "é.txt"], ["clean", "none.txt"], ["serve"]])
def test_a_forked_command_ends_as_a_new_interpreter_does(arguments, tmp_path):
    (tmp_path / "é.txt").write_text("0x781002")
    options = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE) | {"cwd": tmp_path, "timeout": PATIENCE}
    options |= {"env": clean_environment(SCOREWIRE_PORT="eighty"), "input": b"0x781002 0xf0101f"}

    ours = forked.run([*SCOREWIRE, *arguments], stdin=subprocess.PIPE, **options)
    theirs = subprocess.run([*SCOREWIRE, *arguments], **options)

    assert vars(ours) == vars(theirs)


def test_a_forked_server_can_be_waited_for_and_killed(server):
    with pytest.raises(subprocess.TimeoutExpired):
        server.process.wait(0)
    assert server.stop(signal.SIGKILL) == -signal.SIGKILL


def test_forked_servers_draw_different_random_numbers(serve):
    servers = [serve() for _ in range(3)]
    for server in servers:
        start(server, "Peru", "Chile", id="cup")
    assert len({get(server, "/api/updates")["updates"][0]["cursor"] for server in servers}) == 3


def imported_late():
    sources = (path.read_text("utf-8") for path in (ROOT / "server").rglob("*.py"))
    return sorted({name for source in sources for name in re.findall(r"(?m)^ +from (scorewire\S*)", source)})


@pytest.mark.extended
@pytest.mark.parametrize("module", imported_late())
def test_a_module_that_is_imported_late_needs_no_other_to_come_first(module):
    """A fork has every module already, so it would not meet a circle of imports."""
    subprocess.run([sys.executable, "-c", f"import {module}"], check=True)
