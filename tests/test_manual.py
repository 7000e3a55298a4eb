"""Runs the manual's examples as they are written, each page in a folder and on a server of its own.

| Block | What is done |
|---|---|
| console | Each `$ ` line is run, and must print the lines under it. `...` stands for anything. |
| pycon | Run by doctest. |
| python, js | Saved, for a console block to run, if its first line is a comment that names a file. |
| python | Otherwise run: as a script, or with the page's other tests under pytest. |
| sh | Not run, since these install, or go on for ever. The options given to `scorewire` must exist. |
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.needs import ROOT, program
from tests.support.process import SCOREWIRE, clean_environment
from tests.support.timing import PATIENCE

PAGES = [
    "README.md",
    *(f"docs/{name}.md" for name in ["tutorial", "feeding", "testing", "commands", "python"]),
]
WRITTEN_ADDRESS = re.compile(r"(127\.0\.0\.1|localhost):8000")


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", (ROOT / page).read_text())


class Reader:
    """Follows a page, with the test's server wherever the page has port 8000."""

    def __init__(self, folder, url):
        self.folder, self.url = folder, url
        self.tests = []
        self.environment = clean_environment(SCOREWIRE_URL=url, no_proxy="*", NO_COLOR="1")
        self.environment["PATH"] = f"{Path(sys.executable).parent}:{self.environment['PATH']}"
        # What a reader has. The other plugins that are installed here take seconds to load.
        self.environment |= {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_ADDOPTS": "-p asyncio -p scorewire",
        }

    def follow(self, language, text):
        if language in ("console", "python"):
            text = WRITTEN_ADDRESS.sub(self.url.removeprefix("http://"), text)
            assert set(re.findall(r"(?:http|ws)s?://([\w.:-]+)", text)) <= {self.url.removeprefix("http://")}
        if named := re.match(r"(?:#|//) ([\w.]+\.(?:py|mjs))\n", text):
            (self.folder / named[1]).write_text(text)
        elif language == "console":
            self.follow_session(text)
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(text, {}, "example", None, 0)
            assert doctest.DocTestRunner().run(examples).failed == 0
        elif language == "python" and "def test_" in text:
            self.tests.append(text)
        elif language == "python":
            self.run(sys.executable, "-W", "error", "-c", text)
        elif language == "sh":
            for line in re.findall(r"(?m)(?:^|\| |&& )scorewire ([^|&#<>\\\n]+)", text):
                command, *options = shlex.split(line)
                self.run(*SCOREWIRE, command, "--help", *options)

    def follow_session(self, text):
        for command, expected in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text):
            assert "scorewire serve" not in command, "A server of the page's own belongs in an sh block."
            if command.startswith(("node ", "curl ")):
                program(command[:4], package="nodejs" if command.startswith("node") else "curl")
            printed = self.run("bash", "-c", command).rstrip("\n")
            pattern = ".*".join(map(re.escape, expected.rstrip("\n").split("...")))
            assert re.fullmatch(pattern, printed, re.DOTALL), f"$ {command}\n{printed}"

    def run_tests(self):
        if self.tests:
            (self.folder / "test_page.py").write_text("\n\n".join(self.tests))
            self.run(sys.executable, "-m", "pytest", "test_page.py")

    def run(self, *command):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=3 * PATIENCE,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        return done.stdout


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_work_as_written(page, tmp_path, server):
    shutil.copytree(ROOT / "tests/samples", tmp_path / "tests/samples")
    reader = Reader(tmp_path, server.url)
    for language, text in blocks(page):
        reader.follow(language, text)
    reader.run_tests()


def test_an_example_that_prints_something_else_fails(tmp_path, scorewire_server):
    with pytest.raises(AssertionError, match="0:15"):
        Reader(tmp_path, scorewire_server.url).follow("console", "$ scorewire decode 0x781002\n...0:16...\n")
