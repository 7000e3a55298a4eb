import asyncio
from datetime import UTC, date, datetime

import pytest
from icalendar import Calendar
from websockets import InvalidStatus

from scorewire import limits
from scorewire.journal import journal_at
from scorewire.match.inputs import Begin, Finish
from scorewire.node.node import Node
from scorewire.node.settings import Settings
from scorewire.simulator import simulate
from tests.support.calls import call, get, ok, refused, schedule, send_to_court, set_score, start
from tests.support.stores import redis, store  # noqa: F401
from tests.support.viewer import receive, websocket


def enter(server, match_id, home, away, competition="cup", **more):
    return schedule(server, match_id, home, away, "football", competition=competition, **more)


def play(server, match_id, *score):
    ok(call(server, "POST", f"{match_id}/start"))
    return ok(call(server, "POST", f"{match_id}/finish", {"score": score}))


def teams(server, match_id):
    return get(server, f"/api/matches/{match_id}")["teams"]


def small_cup(server):
    enter(server, "a", "Japan", "Senegal", group="Group H")
    enter(server, "b", "Peru", "Chile", group="Group A")
    enter(server, "final", "Winner Group H", "Winner Group A", round="Final")


class Page:
    """What a page holds of a selection's stream."""

    def __init__(self, socket):
        self.socket, self.matches, self.tables, self.received = socket, {}, {}, []

    async def next(self):
        self.received.append(message := await receive(self.socket, skip=("heartbeat", "status")))
        if message["type"] == "snapshot":
            self.matches = {match["id"]: match for match in message["matches"]}
        elif message["type"] == "update":
            self.matches[message["match"]["id"]] = message["match"]
        elif message["type"] == "left":
            del self.matches[message["id"]]
        elif message["type"] == "table":
            self.tables[message["group"]["name"]] = message["group"]["rows"]
        if "competition" in message:
            self.tables = {group["name"]: group["rows"] for group in message["competition"]["groups"]}
        return self

    async def until(self, holds):
        while not (self.received and holds()):
            await self.next()

    def points(self, group):
        return {row["team"]: row["points"] for row in self.tables.get(group, ())}


def test_a_competition_exists_once_it_is_named_and_counts_live_matches_as_they_stand(server):
    assert get(server, "/api/competitions") == {"competitions": []}
    assert refused(call(server, "GET", "/api/competitions/cup")) == (404, "not_found")
    start(server, "Peru", "Chile", id="m", competition="cup")
    set_score(server, "m", [0, 2])
    assert get(server, "/api/competitions")["competitions"] == [
        {"id": "cup", "name": "cup", "being_played": True}
    ]
    (group,) = get(server, "/api/competitions/cup")["groups"]
    assert group["rows"][0] == {
        "team": "Chile", "position": 1, "played": 1, "won": 1, "drawn": 0, "lost": 0,
        "scored": 2, "conceded": 0, "points": 3,
    }  # fmt: skip
    ok(call(server, "PATCH", "m", {"competition": None}))
    assert get(server, "/api/competitions/cup")["groups"] == []


def test_an_operator_is_asked_about_level_teams_and_the_answer_is_kept(store, serve):  # noqa: F811
    server = serve(store=store)
    small_cup(server)
    play(server, "a", 2, 2)
    play(server, "b", 0, 1)
    assert teams(server, "final") == ["Winner Group H", "Chile"]
    (question,) = get(server, "/api/questions")["questions"]
    assert (question["competition"], question["group"], question["teams"]) == (
        "cup",
        "Group H",
        ["Japan", "Senegal"],
    )
    for bad in [
        {}, {"order": {"Group Z": ["A", "B"]}}, {"order": {"H": ["Japan", "Peru"]}},
        {"order": {"H": ["Japan"]}},
        {"points": [0, 1, 3]}, {"tiebreaks": ["luck"]}, {"name": "x" * 101},
    ]:  # fmt: skip
        assert refused(call(server, "PATCH", "/api/competitions/cup", bad)) == (400, "bad_request"), bad
    ok(
        call(
            server,
            "PATCH",
            "/api/competitions/cup",
            {"order": {"h": ["senegal", "Japan"]}, "name": "The Cup"},
        )
    )
    assert teams(server, "final") == ["Senegal", "Chile"] and not get(server, "/api/questions")["questions"]
    before = ok(call(server, "PATCH", "/api/competitions/cup", {"order": {"Group A": ["Peru", "Chile"]}}))
    assert (before["name"], len(before["order"])) == ("The Cup", 2)
    server.kill()
    assert get(serve(store=store), "/api/competitions/cup") == before


def test_a_forfeit_that_names_no_winner_is_asked_about_though_no_place_waits_for_it(server):
    enter(server, "a", "Japan", "Senegal")
    ok(call(server, "POST", "a/finish", {"ending": "forfeit"}))
    assert [question["match"] for question in get(server, "/api/questions")["questions"]] == ["a"]
    ok(call(server, "POST", "a/finish?amend=true", {"score": [3, 0]}))
    assert get(server, "/api/questions")["questions"] == []


def test_the_answer_to_a_groups_second_tie_keeps_the_answer_to_its_first(server):
    enter(server, "a", "Japan", "Senegal", group="H")
    enter(server, "b", "Peru", "Chile", group="H")
    play(server, "a", 2, 2)
    play(server, "b", 0, 0)
    for order in (["Senegal", "Japan"], ["Peru", "Chile"]):
        (group,) = ok(call(server, "PATCH", "/api/competitions/cup", {"order": {"H": order}}))["groups"]
    positions = {row["team"]: row["position"] for row in group["rows"]}
    assert positions == {"Senegal": 1, "Japan": 2, "Peru": 3, "Chile": 4}


async def test_a_place_is_filled_after_a_crash_between_the_finish_and_the_edit(serve, tmp_path):
    path = str(tmp_path / "store.db")
    server = serve(store=path)
    small_cup(server)
    server.kill()
    # A node's writer with none of its chores stores the finish, and then is gone.
    async with journal_at(path) as journal:
        node = Node(Settings(), journal)
        await journal.follow(node.replica)
        await node.writer.command("a", Begin())
        await node.writer.command("a", Finish(score=(1, 0)))
        assert node.replica.roster.scheduled["final"].teams[0] == "Winner Group H"
    async with websocket(serve(store=path), "/ws/matches?competition=cup") as socket:
        page = Page(socket)
        await page.until(lambda: page.matches["final"]["teams"][0] == "Japan")


async def test_of_several_nodes_only_one_fills_a_place_or_warns(redis, serve):  # noqa: F811
    nodes = [serve(store=redis.url) for _ in range(3)]
    enter(nodes[0], "semi", "Peru", "Chile", knockout=True)
    enter(nodes[1], "final", "Winner semi", "Mali")
    play(nodes[2], "semi", 1, 0)
    for goals in range(2, 8):
        score = [goals, 0] if goals % 2 else [0, goals]
        ok(call(nodes[goals % 3], "POST", "semi/finish?amend=true", {"score": score}))
    notes = [entry["note"] for entry in get(nodes[0], "/api/matches/final/history")["history"][1:]]
    assert notes == ["Winner semi is Peru.", "Winner semi is Chile."] * 3 + ["Winner semi is Peru."]
    ok(call(nodes[0], "POST", "final/start"))
    for node in nodes:
        ok(call(node, "POST", "semi/finish?amend=true", {"score": [0, 1]}))
    (alert,) = get(nodes[0], "/api/alerts")["alerts"]
    assert (alert["match"], alert["kind"], alert["at_stake"]) == ("final", "fixture", True)


async def test_a_result_waits_for_its_alert_across_a_restart(store, serve):  # noqa: F811
    server = serve(store=store)
    enter(server, "quarter", "Peru", "Chile", knockout=True)
    enter(server, "semi", "Winner quarter", "Mali")
    enter(server, "final", "Winner semi", "Togo")
    play(server, "quarter", 1, 0)
    play(server, "semi", 0, 1)
    ok(call(server, "POST", "quarter/finish?amend=true", {"score": [0, 1]}))
    server.kill()
    server = serve(store=store)
    async with websocket(server, "/ws/matches?competition=cup") as socket:
        page = Page(socket)
        await page.until(lambda: page.matches["final"]["teams"][0] == "Winner semi")
        assert [question["match"] for question in get(server, "/api/questions")["questions"]] == ["semi"]
        (alert,) = get(server, "/api/alerts")["alerts"]
        ok(call(server, "POST", f"/api/alerts/{alert['id']}/ack"))
        await page.until(lambda: page.matches["final"]["teams"][0] == "Mali")


@pytest.mark.parametrize(("method", "body"), [("DELETE", None), ("PATCH", {"competition": None})])
def test_a_result_that_leaves_a_competition_of_long_ago_alerts_the_match_it_decided(
    serve, tmp_path, method, body
):
    server = serve(store=str(tmp_path / "store.db"))
    enter(server, "semi", "Peru", "Chile", knockout=True)
    enter(server, "final", "Winner semi", "Mali")
    play(server, "semi", 1, 0)
    play(server, "final", 1, 0)
    later = [f"2020-03-06,Home {n},Guests {n},2-2" for n in range(limits.RECENTLY_FINISHED)]
    ok(server.http.post("/api/fixtures?sport=football", content="\n".join(["date,home,away,score", *later])))
    server.restart()
    ok(call(server, method, "semi", body))
    # Competitions are reviewed in turn, and a change of settings answers only after its own review.
    ok(call(server, "PATCH", "/api/competitions/other", {"name": "Other"}))
    (alert,) = get(server, "/api/alerts")["alerts"]
    assert (alert["match"], alert["kind"]) == ("final", "fixture")


async def test_keep_days_takes_a_competition_only_once_it_is_over(serve):
    server = serve("--keep-days", str(0.2 / 86_400))
    small_cup(server)
    play(server, "a", 1, 0)
    play(server, "b", 1, 0)
    async with websocket(server, "/ws/updates?after=now") as updates:

        async def expired():
            return (await receive(updates, skip=("resumed", "update", "heartbeat")))["id"]

        schedule(server, "friendly", "Mali", "Togo")
        play(server, "friendly", 1, 0)
        assert await expired() == "friendly"
        assert teams(server, "a") and teams(server, "final") == ["Japan", "Peru"]
        play(server, "final", 1, 0)
        assert [await expired() for _ in range(3)] == ["a", "b", "final"]
    assert get(server, "/api/alerts")["alerts"] == []


def test_matches_are_filtered_by_competition_team_and_time_over_several_pages(server):
    for day in range(1, 6):
        enter(server, f"d{day}", "Côte d'Ivoire", f"Guests {day}", scheduled_at=f"2027-03-0{day}T12:00:00Z")
    enter(server, "other", "Peru", "Guests 1", "league")

    def found(**query):
        page = get(server, "/api/matches", status="scheduled", limit=2, **query)
        matches = page["matches"]
        while page["next"]:
            matches += (page := get(server, page["next"]))["matches"]
        return [match["id"] for match in matches]

    assert found(competition="league") == ["other"] and found(team="guests 1") == ["other", "d1"]
    period = {"since": "2027-03-02T13:00:00+01:00", "until": "2027-03-05T12:00:00Z"}
    assert found(team="Côte d\u2019Ivoire", **period) == ["d4", "d3", "d2"]


def test_a_moved_game_moves_in_the_calendar(server):
    name = "Brighton; Hove, & \\Albion"
    enter(server, "a", name, "Peru", scheduled_at="2027-03-06T14:00:00Z", court="2", round="Final")
    enter(server, "b", "Mali", name, scheduled_at="2027-03-13T00:00:00Z", date_only=True)
    enter(server, "undated", "Togo", name)
    enter(server, "others", "Togo", "Peru", scheduled_at="9999-12-31T23:00:00Z")

    def events(**query):
        answer = server.http.get("/api/calendar.ics", params=query)
        assert answer.headers["content-type"] == "text/calendar; charset=utf-8"
        return Calendar.from_ical(answer.content).walk("VEVENT")

    first, second = events(team=name)
    assert (first["summary"], first["location"]) == (f"{name} v Peru", "Court 2")
    assert (first.start, second.start) == (datetime(2027, 3, 6, 14, tzinfo=UTC), date(2027, 3, 13))
    ok(call(server, "PATCH", "a", {"scheduled_at": "2027-03-06T16:00:00Z"}))
    ok(call(server, "POST", "b/finish", {"ending": "cancelled"}))
    moved, cancelled = events(team=name)
    assert (moved["uid"], moved.start.hour, cancelled["status"]) == (first["uid"], 16, "CANCELLED")
    assert moved["sequence"] > first["sequence"]
    assert (len(events(competition="cup")), events(team="No\0body\r\nBEGIN:VEVENT")) == (3, [])
    assert refused(call(server, "GET", "/api/calendar.ics")) == (400, "bad_request")


async def test_a_competitions_stream_follows_goals_places_settings_and_deletions(server):
    async with websocket(server, "/ws/matches?competition=cup") as socket:
        page = await Page(socket).next()
        small_cup(server)
        start(server, "Mali", "Togo", id="friendly")
        set_score(server, "a", [0, 1])
        await page.until(lambda: page.points("Group H") == {"Senegal": 3, "Japan": 0})
        ok(call(server, "PATCH", "/api/competitions/cup", {"points": [2, 1, 0]}))
        ok(call(server, "POST", "a/finish"))
        await page.until(lambda: page.matches["final"]["teams"][0] == "Senegal")
        await page.until(lambda: page.points("Group H")["Senegal"] == 2)
        ok(call(server, "DELETE", "b"))
        await page.until(lambda: set(page.matches) == {"a", "final"} and "Group A" not in page.tables)


async def test_a_rewound_stream_starts_before_the_goal_the_table_and_the_place(serve, tmp_path):
    server = serve(store=(path := str(tmp_path / "store.db")))
    small_cup(server)
    play(server, "b", 1, 0)
    await asyncio.sleep(0.5)  # The time that parts the old news from the new.
    moment = datetime.now(UTC)
    play(server, "a", 0, 1)
    server.kill()
    server = serve(store=path)

    def rewind():
        return (datetime.now(UTC) - moment).total_seconds() + 0.3

    async with websocket(server, f"/ws/matches?competition=cup&rewind={rewind()}") as socket:
        page = await Page(socket).next()
        assert page.matches["final"]["teams"] == ["Winner Group H", "Peru"]
        assert (page.points("Group H"), page.points("Group A")["Peru"]) == ({"Japan": 0, "Senegal": 0}, 3)
        await page.until(lambda: page.matches["final"]["teams"][0] == "Senegal")
        assert page.points("Group H")["Senegal"] == 3 and all("at" in m for m in page.received[1:])
    async with websocket(server, f"/ws/matches?team=senegal&rewind={rewind()}") as socket:
        page = await Page(socket).next()
        assert [(m["id"], m["status"]) for m in page.matches.values()] == [("a", "scheduled")]
        await page.until(lambda: "final" in page.matches)
    async with websocket(server, f"/ws/board?rewind={rewind()}") as socket:
        assert "Senegal" not in str(
            [m["teams"] for m in (await receive(socket))["fixtures"] if m["id"] == "final"]
        )
        assert "at" in await receive(socket, skip=("update",))


async def test_a_days_stream_has_that_day_and_its_nearest_neighbours_and_no_more(server):
    for day in range(1, 10):
        at = f"2020-03-0{day}T12:00:00Z"
        schedule(server, f"d{day}", "Malmö", f"Guests {day}", "football", scheduled_at=at)
        if day <= 4:
            play(server, f"d{day}", 1, 0)
    day = "since=2020-03-04T00:00:00Z&until=2020-03-05T00:00:00Z"
    async with websocket(server, f"/ws/matches?{day}&around=2") as socket:
        page = await Page(socket).next()
        assert set(page.matches) == {"d2", "d3", "d4", "d5", "d6"}
        for match_id in ("d9", "d5", "d3"):
            ok(call(server, "DELETE", match_id))
        await page.until(lambda: set(page.matches) == {"d1", "d2", "d4", "d6", "d7"})
        assert len(page.received) == 5
    async with websocket(server, "/ws/matches?search=MALMO%20guests%202") as socket:
        assert set((await Page(socket).next()).matches) == {"d2"}


async def test_a_search_finds_a_team_by_part_of_its_name_however_old_its_results(store, serve):  # noqa: F811
    server = serve(store=store)
    rows = ["2019-03-06,Malmö FF,Ants,1-0", *(f"2020-03-06,Home {n},Guests {n},2-2" for n in range(501))]
    ok(server.http.post("/api/fixtures?sport=football", content="\n".join(["date,home,away,score", *rows])))
    async with websocket(server, "/ws/matches?search=almo") as socket:
        assert [match["teams"] for match in (await receive(socket))["matches"]] == [["Malmö FF", "Ants"]]


@pytest.mark.parametrize(
    "query",
    ["since=2020-03-04T00:00:00Z", "since=2020-01-01T00:00:00Z&until=2021-01-01T00:00:00Z", "around=-1"],
)
async def test_a_bad_selection_is_refused_at_the_handshake(shared, query):
    with pytest.raises(InvalidStatus, match="400"):
        async with websocket(shared, f"/ws/matches?{query}"):
            pass


def test_a_game_that_is_moved_takes_its_points_and_its_place_with_it(server):
    small_cup(server)
    play(server, "a", 2, 0)
    assert teams(server, "final") == ["Japan", "Winner Group A"]
    ok(call(server, "POST", "a/move", {"to": "b"}))
    assert teams(server, "final") == ["Winner Group H", "Peru"]
    groups = get(server, "/api/competitions/cup")["groups"]
    assert [[row["points"] for row in group["rows"]] for group in groups] == [[3, 0], [0, 0]]
    ok(call(server, "POST", "b/move", {"to": "final"}))
    final = get(server, "/api/matches/final")
    assert (final["places"], final["knockout"]) == (["Winner Group H", "Winner Group A"], True)


async def test_a_courts_feed_plays_a_semi_final_and_then_the_final_that_it_fills(server):
    first, second = simulate(1), simulate(2)
    schedule(server, "semi", "Otters", "Herons", competition="cup", knockout=True, court="c1")
    schedule(server, "final", "Winner semi", "Owls", competition="cup", court="c1")
    send_to_court(server, "c1", *first.items, *second.items[:30])
    home, away = first.events[-1].score
    async with websocket(server, "/ws/matches?competition=cup") as socket:
        page = Page(socket)
        await page.until(lambda: page.matches["final"]["teams"][0] == ("Otters" if home > away else "Herons"))
    assert page.matches["final"]["status"] == "live" and get(server, "/api/alerts")["alerts"] == []
