"""What is public must work for ever, so nothing becomes public without a line in the manual."""

import inspect
import re
from importlib import import_module

import pytest

import scorewire
from scorewire import client
from scorewire.simulator import FAULT_KINDS
from scorewire.testing import ScorewireServer
from tests.support.needs import ROOT

PYTHON, TESTING = ((ROOT / "docs" / page).read_text() for page in ["python.md", "testing.md"])
SUBSCRIPTIONS = ["MatchSubscription", "BoardSubscription", "AnomalySubscription"]


def first_column(page, heading):
    """What the tables under a heading list."""
    section = page.partition(f"# {heading}\n")[2].partition("\n#")[0]
    cells = re.findall(r"(?m)^\| (`.*?) \|", section)
    return {name for cell in cells for name in re.findall(r"`(?:await |async with )?(\w.*?)`", cell)}


def members(kind):
    return {name for name in dir(kind) if not name.startswith("_")}


def parameters(member):
    """As the manual writes them; a property has none."""
    if not callable(member):
        return ""
    _, *given = inspect.signature(member).parameters.values()
    shown = [p.name if p.default is p.empty else f"{p.name}={p.default!r}" for p in given]
    return f"({', '.join(shown)})".replace("'", '"')


@pytest.mark.parametrize("module", ["scorewire", "scorewire.client", "scorewire.testing"])
def test_a_module_exports_the_listed_names(module):
    rows = re.findall(rf"(?m)^\| `{re.escape(module)}` \|(.*)", PYTHON)
    assert sorted(re.findall(r"`(\w+)`", " ".join(rows))) == sorted(import_module(module).__all__)


@pytest.mark.parametrize("name", ["BasketballMatch", "Scoreboard", "Client", "Ingest", *SUBSCRIPTIONS])
def test_a_class_has_the_listed_members_and_parameters(name):
    kind = getattr(client, name, None) or getattr(scorewire, name)
    listed = first_column(PYTHON, name)
    if name in SUBSCRIPTIONS:
        listed |= first_column(PYTHON, "Every subscription")
    assert listed == {member + parameters(getattr(kind, member)) for member in members(kind)}


def test_the_fixture_adds_the_listed_members():
    added = members(ScorewireServer) - members(client.Client) | {"url", "ws_url"}
    actual = {member + parameters(getattr(ScorewireServer, member)) for member in added}
    assert first_column(TESTING, "The fixture") == actual


def test_every_kind_of_fault_is_listed():
    assert first_column(TESTING, "A faulty game") == set(FAULT_KINDS)
