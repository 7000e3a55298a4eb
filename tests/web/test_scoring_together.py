"""What several people, and a person on a poor line, need of the server."""

from datetime import UTC, datetime, timedelta

import httpx

from scorewire.match.inputs import SetClock, Start
from scorewire.model import Clock, Sport
from tests.support.calls import get, make_token, ok, send, start
from tests.support.league import League
from tests.support.samples import SAMPLE_1

TOKEN = "a-long-secret-token"


def as_holder(secret):
    return {"Authorization": f"Bearer {secret}"}


def league_with_a_match():
    league = League()
    league.do("cup", Start(Sport.FOOTBALL, ("Sweden", "Norway")))
    return league


def test_clock_that_is_stopped_often_loses_no_time():
    league = league_with_a_match()
    for _ in range(10):
        league.do("cup", SetClock(running=True))
        league.now += timedelta(seconds=1.9)
        league.do("cup", SetClock(running=False))
        league.now += timedelta(seconds=3.3)
        match = league.do("cup", SetClock(running=False))

    assert match.clock == Clock(1, 19)
    league.do("cup", SetClock(running=False, elapsed=60))
    assert league.do("cup", SetClock(running=True)).clock == Clock(1, 60, league.now)


def test_clock_goes_by_when_it_was_pressed_but_never_by_the_future():
    league = league_with_a_match()
    pressed = league.now
    league.now += timedelta(minutes=10)

    league.do("cup", SetClock(running=True, at=pressed))
    assert league.do("cup", SetClock(running=False, at=pressed + timedelta(seconds=90))).clock == Clock(1, 90)
    ahead = league.now + timedelta(hours=1)
    assert league.do("cup", SetClock(running=True, at=ahead)).clock == Clock(1, 90, league.now)


def test_each_acknowledgement_is_kept_under_its_own_name(serve):
    server = serve(token=TOKEN)
    send(server, "final", SAMPLE_1[0], *["junk"] * 30)
    alert = get(server, "/api/alerts")["alerts"][0]["id"]
    secrets = {name: make_token(server, name, "operator") for name in ("anna", "ben", "cleo")}

    for name, note in [("anna", "Rang them"), ("ben", "Mailed them"), ("cleo", None), ("anna", "Rang them")]:
        path, headers = f"/api/alerts/{alert}/ack", as_holder(secrets[name])
        answer = ok(server.http.post(path, json={"note": note}, headers=headers))

    kept = [(ack["by"], ack["note"]) for ack in answer["acks"]]
    assert kept == [("anna", "Rang them"), ("ben", "Mailed them"), ("cleo", None)]
    assert answer["ack"] == answer["acks"][1]


def test_scorer_sees_who_did_what_but_no_note(serve):
    server = serve(token=TOKEN)
    start(server, "Sweden", "Norway", id="cup")
    ok(server.http.post("/api/matches/cup/events", json={"team": 1, "note": "Between operators"}))
    headers = as_holder(make_token(server, "anna", "scorer", match="cup"))

    [entry] = ok(server.http.get("/api/matches/cup/activity?last=1", headers=headers))["history"]

    assert (entry["by"], entry["action"], entry["note"]) == ("admin", "add", None)


def test_volunteers_link_signs_in_for_as_long_as_it_lasts_and_an_operators_for_a_day(serve):
    server = serve(token=TOKEN)
    now = datetime.now(UTC)

    for role, hours in {"scorer": 48, "operator": 24}.items():
        secret = make_token(server, f"a-{role}", role, expires_at=(now + timedelta(days=2)).isoformat())
        [cookie] = httpx.post(f"{server.url}/api/session", json={"token": secret}, verify=False).cookies.jar
        signed_until = int(cookie.value.partition(".")[0])
        assert [round((end - now.timestamp()) / 3600) for end in (cookie.expires, signed_until)] == [
            hours
        ] * 2

    assert get(server, "/api/session").items() >= {"name": "admin", "role": "admin"}.items()
