"""`scorewire forward`, between a real server and a receiver on loopback."""

import signal
from datetime import UTC, datetime

import pytest
from standardwebhooks import Webhook

from scorewire.delivery.webhook import LONGEST_RETRY_AFTER, retry_after
from tests.support.calls import get, ok, send, start, steady_items
from tests.support.receiver import HANG_UP, SAY_NOTHING, Receiver
from tests.support.samples import SAMPLE_2
from tests.support.stores import redis  # noqa: F401

SECRET = "whsec_YSBzZWNyZXQgZm9yIHRoZXNlIHRlc3RzIG9ubHkhIQ=="


@pytest.fixture
def forward(launch, receiver):
    def start(server, *options, to=f"{receiver.url}/hook?key=hidden", secret=SECRET, file="position"):
        arguments = ["forward", to, "--position-file", file, "--url", server.url, *options]
        return launch(*arguments, SCOREWIRE_WEBHOOK_SECRET=secret)

    return start


def all_updates(server):
    return get(server, "/api/updates", limit=1000)["updates"]


def ids(requests):
    return [request.headers["webhook-id"] for request in requests]


def test_every_message_is_posted_unchanged_in_order_and_signed(serve, forward, receiver):
    server = serve(token="the-servers-own")
    reader = ok(server.http.post("/api/tokens", json={"name": "hook", "role": "reader"}))["token"]
    send(server, "final", *SAMPLE_2)
    start(server, "Côte d'Ivoire", "Žalgiris", id="cup")
    stored = server.http.get("/api/updates", params={"limit": 1000})
    sender = forward(server, "--token", reader)
    requests = receiver.take(len(stored.json()["updates"]))
    assert b",".join(request.body for request in requests) in stored.content

    ok(server.http.delete("/api/matches/cup"))
    requests.append(receiver.next())
    messages = [Webhook(SECRET).verify(request.body, request.headers) for request in requests]
    assert messages[:-1] == stored.json()["updates"]
    assert (messages[-1]["type"], messages[-1]["id"]) == ("deleted", "cup")
    assert len(set(ids(requests))) == len(requests)
    assert {(request.path, request.port) for request in requests} == {("/hook?key=hidden", requests[0].port)}
    assert "authorization" not in requests[0].headers
    assert "hidden" not in sender.said

    ok(server.http.delete("/api/tokens/hook"))
    assert sender.exit_code() == 4


def test_a_failing_receiver_gets_the_same_message_at_growing_intervals_and_nothing_later(
    server, forward, receiver
):
    send(server, "a", *steady_items(2))
    receiver.answers.extend([500, HANG_UP, 400])
    sender = forward(server)
    *tries, later = receiver.take(5)
    assert len(set(ids(tries))) == len({request.body for request in tries}) == 1
    assert [tries[0].json, later.json] == all_updates(server)[:2]
    assert tries[1].at - tries[0].at >= 0.4 and tries[3].at - tries[2].at >= 1.6
    assert int(tries[3].headers["webhook-timestamp"]) > int(tries[0].headers["webhook-timestamp"])
    Webhook(SECRET).verify(tries[3].body, tries[3].headers)
    assert "Waiting" in sender.says("answered HTTP 500")
    sender.says("takes updates again")


def test_retry_after_is_obeyed(server, forward, receiver):
    start(server, "Spain", "Brazil")
    receiver.answers.append((429, {"Retry-After": "2"}))
    sender = forward(server)
    refused, taken = receiver.take(2)
    assert taken.at - refused.at >= 2
    assert "Waiting 2.0 s" in sender.says("Retry-After")


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        ("Sat, 06 Mar 2027 14:01:30 GMT", 90),
        ("Saturday, 06-Mar-27 14:01:30 GMT", 90),
        ("Sat Mar  6 14:01:30 2027", 90),
        ("Sat, 06 Mar 2027 13:00:00 GMT", 0),
        ("9" * 400, LONGEST_RETRY_AFTER),
        *((junk, 0) for junk in ["", "soon", "-5", "nan", "Sat, 06 Mar 99999 14:01:30 GMT"]),
    ],
)
def test_retry_after_is_a_number_or_a_date_of_any_of_https_forms(header, seconds):
    assert retry_after(header, datetime(2027, 3, 6, 14, tzinfo=UTC)) == seconds


def test_no_redirect_is_followed(server, forward, receiver):
    start(server, "Spain", "Brazil")
    with Receiver() as elsewhere:
        receiver.answers.extend((status, {"Location": elsewhere.url}) for status in (302, 307))
        sender = forward(server)
        assert len(set(ids(receiver.take(3)))) == 1
        assert elsewhere.requests.empty()
    sender.says("Redirects are not followed")


def test_a_kill_repeats_only_the_message_under_way_and_with_its_id(server, forward, receiver):
    send(server, "a", *steady_items(30))
    expected = all_updates(server)
    receiver.answers.extend([*[204] * 9, SAY_NOTHING])
    sender = forward(server)
    before = receiver.take(10)
    sender.kill()
    forward(server)
    after = receiver.take(len(expected) - 9)
    assert ids(before)[-1] == ids(after)[0]
    assert [request.json for request in before[:-1] + after] == expected


def test_kills_at_any_moment_skip_nothing(server, forward, receiver):
    send(server, "a", *steady_items(500))
    expected, requests = all_updates(server), []
    for _ in range(3):
        sender = forward(server)
        sender.says("Forwarding")
        requests += receiver.take(15)
        sender.kill()
    forward(server)
    while requests[-1].json != expected[-1]:
        requests.append(receiver.next())
    assert list(dict(zip(ids(requests), (r.json for r in requests), strict=True)).values()) == expected
    assert len(requests) <= len(expected) + 3


def test_it_waits_for_a_server_that_is_not_up_yet_or_goes_away(serve, forward, receiver, tmp_path):
    server = serve(store=tmp_path / "store.db")
    start(server, "Spain", "Brazil")
    server.stop()
    sender = forward(server)
    sender.says("Waiting for the server")
    server.start()
    first = receiver.next()
    server.kill()
    sender.says("Waiting for the server")
    server.start()
    start(server, "Mexico", "Canada")
    assert [first.json, receiver.next().json] == all_updates(server)
    sender.process.send_signal(signal.SIGINT)
    assert sender.exit_code() == 130


def test_it_waits_for_a_server_that_has_lost_its_store(redis, serve, forward, receiver):  # noqa: F811
    server = serve(store=redis.url)
    start(server, "Spain", "Brazil")
    sender = forward(server)
    first = receiver.next()
    redis.kill()
    assert "cannot use its store" in sender.says("Waiting for the server")
    redis.start()
    sender.says("Forwarding the updates")
    start(server, "Mexico", "Canada")
    assert [first.json, receiver.next().json] == all_updates(server)


def test_a_position_from_another_store_ends_it_and_is_kept(server, forward, receiver, tmp_path):
    start(server, "Spain", "Brazil")
    start(server, "Mexico", "Canada")
    receiver.answers.extend([204, 410])
    sender = forward(server)
    assert sender.exit_code() == 4 and "asks a sender to stop" in sender.said
    position = (tmp_path / "position").read_text()
    assert position.strip() == all_updates(server)[0]["position"]

    server.restart()
    sender = forward(server)
    assert sender.exit_code() == 1 and "To send everything again, delete" in sender.said
    assert (tmp_path / "position").read_text() == position


def test_a_file_that_says_now_skips_the_past_once_and_has_one_user(server, forward, receiver, tmp_path):
    start(server, "Spain", "Brazil")
    (tmp_path / "position").write_bytes(b"\xef\xbb\xbfnow \r\n")
    sender = forward(server)
    sender.says("Forwarding")
    second = forward(server)
    assert second.exit_code() == 2 and "Another `scorewire forward` is using" in second.said
    sender.kill()
    start(server, "Mexico", "Canada")
    forward(server)
    assert receiver.next().json["match"]["teams"] == ["Mexico", "Canada"]


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ({"secret": ""}, "Make one with"),
        ({"secret": "not base64!"}, "whsec_ and then base64"),
        ({"to": "127.0.0.1/hook"}, "must look like https://"),
        ({"file": "missing/position"}, "a folder that exists"),
        ({"file": "notes.txt"}, "something other than a position"),
    ],
)
def test_a_mistake_is_named_before_anything_is_sent(mistake, advice, forward, receiver, tmp_path):
    (tmp_path / "notes.txt").write_text("two\nlines\n")
    sender = forward(receiver, **mistake)
    assert sender.exit_code() == 2 and advice in sender.said
    assert receiver.requests.empty()
    assert (tmp_path / "notes.txt").read_text() == "two\nlines\n"
