"""The plugin as another project meets it: in a folder of its own, with no configuration."""

import re
import subprocess
import sys

import pytest

from tests.support.needs import ROOT
from tests.support.process import clean_environment
from tests.support.timing import PATIENCE

FIVE_LINES = f"""
import pytest

@pytest.mark.asyncio
async def test_a_basket_arrives(scorewire_server):
    async with scorewire_server.subscribe("final") as match:
        await scorewire_server.send("final", "0x781002")
        update = await match.next(timeout={PATIENCE})
    assert tuple(update.match.score) == (2, 0)
"""


@pytest.fixture
def passes(tmp_path):
    def run(source, *options):
        (tmp_path / "test_it.py").write_text(source)
        command = [sys.executable, "-X", "dev", "-m", "pytest", "-W", "error", "--strict-markers", *options]
        # Only the plugins that the test names: the others that are installed here take seconds to load.
        settings = clean_environment(
            PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", SCOREWIRE_TOKEN="not for the fixture"
        )
        done = subprocess.run(
            [*command, "-p", "scorewire", "-p", "no:cacheprovider"],
            cwd=tmp_path,
            env=settings,
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        assert {path.name for path in tmp_path.iterdir()} <= {"test_it.py", "__pycache__"}

    return run


@pytest.mark.parametrize("mode", ["strict", "auto"])
def test_the_five_line_test_passes_with_no_warning(passes, mode):
    passes(
        FIVE_LINES,
        "-p",
        "asyncio",
        f"--asyncio-mode={mode}",
        "-o",
        "asyncio_default_fixture_loop_scope=function",
    )


def test_the_fixture_needs_no_async_plugin_and_outlives_an_event_loop(passes):
    passes("""
import asyncio

def test_it(scorewire_server):
    asyncio.run(scorewire_server.send("final", "0x781002"))
    asyncio.run(scorewire_server.restart())
    assert asyncio.run(scorewire_server.match("final")).score == (2, 0)
""")


def test_a_project_that_does_not_use_it_loads_nothing_more(passes):
    passes("""
import sys

def test_it():
    assert {name for name in sys.modules if "scorewire" in name} == {"scorewire", "scorewire.pytest_plugin"}
    assert not {"httpx", "msgspec", "starlette", "uvicorn", "websockets"} & set(sys.modules)
""")


def test_the_server_leaves_the_process_as_it_found_it(passes):
    passes("""
import asyncio, gc, logging, signal, threading

def state():
    signals = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    return signals, gc.get_threshold(), logging.root.level, threading.active_count()

BEFORE = state()

def test_first(scorewire_server):
    assert asyncio.run(scorewire_server.play("final")).items

def test_second():
    assert state() == BEFORE
""")


def test_no_sql_has_a_numbered_placeholder_for_which_python_3_12_3_would_warn():
    sources = {path.name: path.read_text() for path in (ROOT / "server/scorewire/journal").glob("sqlite*.py")}
    assert sources
    assert [name for name, source in sources.items() if re.search(r"\?\d", source)] == []
