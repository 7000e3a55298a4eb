"""Apprise's real services, each pointed at a receiver on loopback."""

import asyncio
import contextlib
import itertools

import pytest
from apprise.plugins import opsgenie, pagerduty

from scorewire.delivery import services
from scorewire.delivery.destination import TRIES_FOR_SEVERAL, destinations
from scorewire.delivery.notices import Notice, Urgency
from scorewire.delivery.notifier import send_trial
from tests.support.timing import PATIENCE

# Apprise's mail service imports a library that warns.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

OPENED = Notice("a", Urgency.OPENED, "Alert (silent): Otters v Herons", "No item has come.")


@pytest.fixture(autouse=True)
def hurried(monkeypatch, receiver):
    receiver.usual = 200
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("scorewire.delivery.destination.RECEIVER_BACKOFF", itertools.repeat(0))
    monkeypatch.setattr("apprise.NotifyBase.throttle", lambda *_, **__: None)


async def lines_until(url, wanted):
    """Sends one alert to the URL, and gives what is said until `wanted` holds of that."""
    said, lines = asyncio.Queue(), []
    found = destinations([url], lambda line: line.startswith("Apprise") or said.put_nowait(line))
    for destination in found:
        destination.put(OPENED)
    running = asyncio.gather(*(destination.run(0) for destination in found))
    async with asyncio.timeout(PATIENCE):
        while not wanted(lines):
            lines.append(await said.get())
    running.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await running
    return lines


def topics(receiver):
    return [receiver.next().json["topic"] for _ in range(receiver.requests.qsize())]


async def test_a_target_gets_an_alert_once_while_another_of_its_url_refuses(receiver):
    receiver.answers.extend([200, *[403] * 5])
    url = f"ntfy://{receiver.address}/one/two?mode=private"
    await lines_until(url, lambda lines: sum(line.startswith("Sent to") for line in lines) == 2)
    sent = topics(receiver)
    assert sorted(map(sent.count, ["one", "two"])) == [1, 6]


async def test_targets_that_cannot_be_parted_get_a_bounded_number_of_tries(receiver, monkeypatch):
    monkeypatch.setattr(services, "one_for_each_target", lambda service: [service])
    receiver.answers.extend([200, 403] * 20)
    url = f"ntfy://{receiver.address}/one/two?mode=private"
    await lines_until(url, lambda lines: any(line.startswith("Gave up") for line in lines))
    assert topics(receiver).count("one") == TRIES_FOR_SEVERAL


@pytest.mark.parametrize("url", ["opsgenie://key", "pagerduty://integration@key"])
async def test_a_pager_gets_tests_and_openings_and_no_clearing(receiver, monkeypatch, url):
    for addresses in (opsgenie.OPSGENIE_API_LOOKUP, pagerduty.PAGERDUTY_API_LOOKUP):
        for region in addresses:
            monkeypatch.setitem(addresses, region, receiver.url)
    receiver.usual, receiver.body = 202, b'{"requestId": "1"}'
    (pager,) = destinations([url], print)
    await send_trial([pager])
    assert b"Alerts will arrive here" in receiver.next().body
    for notice in (OPENED, Notice("b", Urgency.CLEARED, "Cleared (silent): Kites v Voles", "Over.")):
        pager.put(notice)
    assert await pager.send()
    assert b"Otters" in (body := receiver.next().body) and b"Kites" not in body
    for urgency in (Urgency.CLEARED, Urgency.SERVER_BACK):
        pager.put(Notice("a", urgency, "Cleared", "Over."))
        assert await pager.send() and receiver.requests.empty()


@pytest.mark.parametrize("team", ["Otters", "Олимпиакос", "🏀" * 50])
@pytest.mark.parametrize("count", [1, 40, 400])
async def test_a_storm_fits_in_a_message_of_ntfys(receiver, team, count):
    (ntfy,) = destinations([f"ntfy://{receiver.address}/topic?mode=private"], print)
    for number in range(count):
        ntfy.put(Notice(str(number), Urgency.OPENED, f"Alert (silent): {team} v {number}", team * 20))
    assert await ntfy.send()
    request = receiver.next()
    assert team in request.json["message"] and len(request.json["message"].encode()) < 4096
    assert len(request.body) < 2 * 4096
