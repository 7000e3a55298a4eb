"""Runs the manual's examples as they are written, each route through it in one folder and on one server.

| Block | What is done |
|---|---|
| console | Each `$ ` line is run, and must print the lines under it. `...` stands for anything. |
| pycon | Run by doctest. |
| python, js | Saved, for a console block to run, if its first line is a comment that names a file. |
| csv | Saved, under the last such name in the text before it. |
| python | Otherwise run: as a script, or with the page's other tests under pytest. |
| sh | Not run, since these install, or go on for ever. The options given to `scorewire` must exist. |

The mirror in clients.md never ends, so delivery/test_mirror.py runs it. The `py` block in testing.md needs a
browser, so browser/test_trial.py runs it.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import forked
from tests.support.needs import ROOT, program
from tests.support.process import SCOREWIRE, clean_environment
from tests.support.timing import PATIENCE

ROUTES = {
    "newcomer": ["README.md", "docs/tutorial.md", "docs/feeding.md"],
    **{name: [f"docs/{name}.md"] for name in ["tournament", "competitions", "testing", "commands", "python"]},
    "operator": ["docs/deploying.md", "docs/clients.md"],
}
TOKENS = dict.fromkeys(["tournament", "operator", "testing"], "a-token-for-this-test")
"""For the pages whose reader has set SCOREWIRE_TOKEN."""
WRITTEN_ADDRESS = re.compile(r"(127\.0\.0\.1|localhost):8000")


def blocks(page):
    """Each block's language and text, and the prose that leads up to it."""
    found = re.findall(r"(?ms)(.*?)^```(\w+)\n(.*?)^```$", (ROOT / page).read_text())
    return [(language, text, prose) for prose, language, text in found]


class Reader:
    """Follows a page, with the test's server wherever the page has port 8000."""

    def __init__(self, folder, url, token=None):
        self.folder, self.url = folder, url
        self.tests = []
        self.environment = clean_environment(SCOREWIRE_URL=url, no_proxy="*", NO_COLOR="1")
        if token:
            self.environment["SCOREWIRE_TOKEN"] = token
        self.environment["PATH"] = f"{Path(sys.executable).parent}:{self.environment['PATH']}"
        # What a reader has. The other plugins that are installed here take seconds to load.
        self.environment |= {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_ADDOPTS": "-p asyncio -p scorewire",
        }

    def follow(self, language, text, prose=""):
        if language in ("console", "python"):
            text = WRITTEN_ADDRESS.sub(self.url.removeprefix("http://"), text)
            assert set(re.findall(r"(?:http|ws)s?://([\w.:-]+)", text)) <= {self.url.removeprefix("http://")}
        if named := re.match(r"(?:#|//) ([\w.]+\.(?:py|mjs))\n", text):
            (self.folder / named[1]).write_text(text)
        elif language == "csv":
            (self.folder / re.findall(r"`(\w+\.csv)`", prose)[-1]).write_text(text)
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
                self.run(*SCOREWIRE, *shlex.split(line), "--help")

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
        self.tests = []

    def run(self, *command):
        done = forked.run(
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


@pytest.mark.parametrize("route", ROUTES)
def test_the_examples_work_as_written(route, tmp_path, serve):
    shutil.copytree(ROOT / "tests/samples", tmp_path / "tests/samples")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/scorewire").symlink_to(ROOT)
    reader = Reader(tmp_path, serve(token=TOKENS.get(route)).url, TOKENS.get(route))
    for page in ROUTES[route]:
        for block in blocks(page):
            reader.follow(*block)
        reader.run_tests()


def test_an_example_that_prints_something_else_fails(tmp_path, scorewire_server):
    with pytest.raises(AssertionError, match="0:15"):
        Reader(tmp_path, scorewire_server.url).follow("console", "$ scorewire decode 0x781002\n...0:16...\n")


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text())


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    broken = []
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
