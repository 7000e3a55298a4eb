"""`scorewire notify`, between a real server and receivers on loopback."""

import re

import pytest

from tests.support.calls import finish, get, ok, send, start, steady_items
from tests.support.receiver import SAY_NOTHING, Receiver
from tests.support.stores import redis  # noqa: F401

ITEMS = steady_items(3)


@pytest.fixture
def server(serve, tmp_path):
    return serve("--silent-after", "0.3", store=tmp_path / "store.db", token="the-servers-own")


@pytest.fixture
def notify(launch, receiver):
    def start(server, *more, to=f"json://{receiver.address}/hidden", gather=0, grace=0, token=None):
        options = ["--gather", gather, "--grace", grace, "--token", token or server.token]
        return launch("notify", to, *more, "--url", server.url, *options)

    return start


def fall_silent(server, match_id, home="Otters", away="Herons"):
    start(server, home, away, "basketball", id=match_id)
    send(server, match_id, ITEMS[0])


def acknowledge(server, match_id, note):
    (alert,) = (alert for alert in get(server, "/api/alerts")["alerts"] if alert["match"] == match_id)
    ok(server.http.post(f"/api/alerts/{alert['id']}/ack", json={"note": note}))
    return alert


def test_an_opening_and_its_clearing_are_each_sent_once_with_the_teams(server, notify, receiver):
    sender = notify(server)
    sender.says("Watching")
    fall_silent(server, "final")
    opening = receiver.next().json
    alert = acknowledge(server, "final", "Rang the venue")
    assert (opening["title"], opening["type"]) == ("scorewire: Alert (silent): Otters v Herons", "warning")
    assert alert["message"] in opening["message"] and "Match final" in opening["message"]

    send(server, "final", ITEMS[1])
    clearing = receiver.next().json
    assert (clearing["title"], clearing["type"]) == (
        "scorewire: Cleared (silent): Otters v Herons",
        "success",
    )
    assert clearing["message"].endswith("Acknowledged by admin: Rang the venue")
    assert "hidden" not in sender.said


def test_a_replays_alert_says_that_it_is_one(server, notify, receiver):
    notify(server).says("Watching")
    for line in (
        {"type": "start", "sport": "basketball", "teams": ["Otters", "Herons"]},
        {"type": "item", "text": ITEMS[0]},
    ):
        ok(server.http.post("/api/matches/again/replay", json={"input": line}))
    assert receiver.next().json["title"] == "scorewire: Alert (silent): a replay of Otters v Herons"


def test_a_restart_sends_what_is_open_and_unacknowledged_and_a_deletion_clears_it(server, notify, receiver):
    sender = notify(server)
    for match_id in ("taken", "over", "open"):
        fall_silent(server, match_id, f"{match_id} 1", f"{match_id} 2")
        receiver.next()
    sender.kill()
    acknowledge(server, "taken", None)
    finish(server, "over")
    notify(server, gather=0.5)
    assert receiver.next().json["title"] == "scorewire: Alert (silent): open 1 v open 2"
    ok(server.http.delete("/api/matches/open"))
    assert receiver.next().json["title"] == "scorewire: Cleared (silent): open"


def test_a_storm_is_one_message(server, notify, receiver):
    notify(server, gather=2).says("Watching")
    for number in range(40):
        fall_silent(server, f"m{number}", f"Home {number}", f"Away {number}")
    message = receiver.next().json
    assert message["title"] == "scorewire: 40 alerts opened"
    assert sorted(map(int, re.findall(r"Home (\d+) v", message["message"]))) == list(range(40))


def test_a_failing_receiver_is_tried_again_and_holds_up_no_other(server, notify, receiver):
    with Receiver() as failing, Receiver() as hanging:
        failing.usual, hanging.usual = 500, SAY_NOTHING
        sender = notify(server, f"json://{failing.address}", f"json://{hanging.address}?rto=600")
        fall_silent(server, "a")
        assert "Otters" in receiver.next().json["title"]
        sender.says("URL 2 (JSON) did not take the message")
        fall_silent(server, "b", "Kites", "Voles")
        assert receiver.next().json["title"] == "scorewire: Alert (silent): Kites v Voles"
        failing.usual = 200
        assert "2 alerts opened" in sender.says("Sent to URL 2")
    assert receiver.requests.empty()


def test_it_tells_when_the_server_goes_and_comes_back_and_repeats_no_alert(server, notify, receiver):
    notify(server)
    fall_silent(server, "a")
    receiver.next()
    server.kill()
    away = receiver.next().json
    assert (away["title"], away["type"]) == ("scorewire: The server is out of reach", "failure")
    assert server.url in away["message"]
    server.start()
    assert receiver.next().json["title"] == "scorewire: The server is back"
    send(server, "a", ITEMS[1])
    assert receiver.next().json["title"].startswith("scorewire: Cleared")


def test_a_server_that_is_down_from_the_start_is_told_of(server, notify, receiver):
    server.stop()
    notify(server)
    assert receiver.next().json["title"] == "scorewire: The server is out of reach"


def test_an_outage_within_the_grace_wakes_nobody(server, notify, receiver):
    sender = notify(server, grace=600)
    sender.says("Watching")
    server.stop()
    sender.says("out of reach")
    server.start()
    sender.says("The server is back")
    fall_silent(server, "a")
    assert receiver.next().json["title"] == "scorewire: Alert (silent): Otters v Herons"


def test_it_tells_when_the_server_has_lost_its_store(redis, serve, notify, receiver):  # noqa: F811
    notify(serve(store=redis.url, token="the-servers-own")).says("Watching")
    redis.kill()
    assert receiver.next().json["title"] == "scorewire: The server cannot use its store"
    redis.start()
    assert receiver.next().json["title"] == "scorewire: The server is back"


def test_its_last_message_says_that_its_token_was_revoked(server, notify, receiver):
    token = ok(server.http.post("/api/tokens", json={"name": "pager", "role": "operator"}))["token"]
    sender = notify(server, token=token, grace=600)
    sender.says("Watching")
    ok(server.http.delete("/api/tokens/pager"))
    assert receiver.next().json["title"] == "scorewire: Notifications have stopped"
    assert sender.exit_code() == 4


@pytest.mark.parametrize("url", ["mmost://{}/token", "json://{}?format=html", "json://{}?format=markdown"])
def test_names_and_notes_reach_a_chat_as_text(url, server, notify, receiver):
    receiver.usual = 200
    notify(server, to=url.format(receiver.address))
    fall_silent(server, "a", "@everyone <b>Otters", "**Herons**")
    opening = receiver.next()
    acknowledge(server, "a", "<!channel> [press](http://127.0.0.1/)")
    send(server, "a", ITEMS[1])
    text = " ".join(str(value) for request in (opening, receiver.next()) for value in request.json.values())
    assert all(word in text for word in ("everyone", "Otters", "Herons", "channel", "press"))
    assert not any(live in text for live in ("@everyone", "<b>Ot", "**Her", "<!", "[press", "://127"))


def test_a_trial_message_needs_no_server_and_its_failure_is_the_exit_code(launch, receiver):
    receiver.answers.extend([200, 500])
    for code in (0, 3):
        assert launch("notify", "--test", SCOREWIRE_NOTIFY=f"json://{receiver.address}").exit_code() == code
        assert receiver.next().json["title"] == "scorewire: This is a test"


def test_a_url_that_apprise_cannot_use_is_refused_and_not_quoted(launch, receiver):
    sender = launch("notify", "--test", f"json://{receiver.address}", "nosuchservice://hidden")
    assert sender.exit_code() == 2
    assert "URL 2" in sender.said and "hidden" not in sender.said
    assert receiver.requests.empty()
