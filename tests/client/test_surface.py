"""What is public must work for ever, so nothing becomes public without a line in the manual."""

import inspect
import re
from contextlib import suppress
from enum import Enum
from importlib import import_module
from typing import get_args, get_type_hints

import httpx
import pytest
from msgspec import Struct

import scorewire
from scorewire import client
from scorewire.errors import ERRORS_BY_CODE
from scorewire.simulator import ALL_KINDS
from scorewire.testing import ScorewireServer
from tests.support.needs import ROOT

PYTHON, TESTING = ((ROOT / "docs" / page).read_text() for page in ["python.md", "testing.md"])
SUBSCRIPTIONS = [name for name in client.__all__ if name.endswith("Subscription")]
MODULES = ["scorewire", "scorewire.client", "scorewire.testing"]


def first_column(page, heading):
    """What the tables under a heading list."""
    section = page.partition(f"# {heading}\n")[2]
    section = re.split(r"\n#{1,3} ", section)[0]
    cells = re.findall(r"(?m)^\| (`.*?) \|", section)
    return {name for cell in cells for name in re.findall(r"`(?:await |async with )?(\w.*?)`", cell)}


def members(kind):
    return {name for name in dir(kind) if not name.startswith("_")}


def parameters(member):
    """As the manual writes them; a property has none."""
    if not callable(member):
        return ""
    _, *given = inspect.signature(member).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in given])).replace("'", '"')


def types_within(hint):
    """scorewire's own classes in a type, and in their fields."""
    for argument in get_args(hint):
        yield from types_within(argument)
    if isinstance(hint, type) and hint.__module__.startswith("scorewire."):
        yield hint
        for field in get_type_hints(hint).values() if issubclass(hint, Struct) else []:
            yield from types_within(field)


@pytest.mark.parametrize("module", MODULES)
def test_a_module_exports_the_listed_names(module):
    rows = re.findall(rf"(?m)^\| `{re.escape(module)}` \|(.*)", PYTHON)
    assert sorted(re.findall(r"`(\w+)`", " ".join(rows))) == sorted(import_module(module).__all__)


@pytest.mark.parametrize(
    "name", ["BasketballMatch", "Scoreboard", "Client", "Ingest", "Replay", *SUBSCRIPTIONS]
)
def test_a_class_has_the_listed_members_and_parameters(name):
    kind = getattr(client, name, None) or getattr(scorewire, name)
    listed = first_column(PYTHON, name)
    if name in SUBSCRIPTIONS:
        listed |= first_column(PYTHON, "Every subscription")
    assert listed == {member + parameters(getattr(kind, member)) for member in members(kind)}


def test_every_type_that_a_public_call_returns_and_every_error_is_exported():
    exported = {getattr(module, name) for module in map(import_module, MODULES) for name in module.__all__}
    calls = [scorewire.decode]
    for kind in exported:
        if isinstance(kind, type) and not issubclass(kind, Struct | Enum | Exception | tuple):
            calls += [getattr(getattr(kind, name), "fget", getattr(kind, name)) for name in members(kind)]
    returned = {kind for call in calls for kind in types_within(get_type_hints(call).get("return"))}
    assert len(returned) > 30
    assert (returned | set(ERRORS_BY_CODE.values())) - exported == set()


async def test_every_call_of_the_server_has_a_method(scorewire_server):
    samples = {"score": (1, 0), "team": 1, "event_id": 1, "running": True}
    samples["recording"] = (ROOT / "tests/testing/recordings/football.jsonl").read_bytes()
    made = []

    async def note(request):
        made.append(f"{request.method.lower()} {request.url.path}")

    async with client.Client(scorewire_server.url) as caller:
        caller._http.event_hooks["request"].append(note)
        for name, method in inspect.getmembers(caller, inspect.iscoroutinefunction):
            if name != "close" and not name.startswith("_"):
                needed = inspect.signature(method).parameters.values()
                needed = [p.name for p in needed if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
                with suppress(client.ScorewireError):
                    await method(**{name: samples.get(name, name) for name in needed})
        async for _ in caller.matches():
            pass
    paths = httpx.get(f"{scorewire_server.url}/api/openapi.json", trust_env=False).json()["paths"]
    calls = [f"{method} {path}" for path, methods in paths.items() for method in methods]
    unmade = {c for c in calls if not any(re.fullmatch(re.sub(r"{\w+}", "[^/]+", c), one) for one in made)}
    # Only a browser signs in and out: the client sends its token with every call.
    assert unmade == {"post /api/session", "delete /api/session", "get /api/openapi.json"}


def test_the_fixture_adds_the_listed_members():
    added = members(ScorewireServer) - members(client.Client) | {"url", "ws_url", "drop_connections"}
    actual = {member + parameters(getattr(ScorewireServer, member)) for member in added}
    assert first_column(TESTING, "The fixture") == actual


def test_every_kind_of_fault_is_listed():
    assert first_column(TESTING, "A faulty game") == set(ALL_KINDS)
