import pytest

from tests.support.calls import events, finish, get, ok, refused, send, set_score, start
from tests.support.football import SCENARIOS, play_world_cups
from tests.support.samples import SAMPLE_1, SAMPLE_2


class BoardOverHttp:
    """A refused call raises AssertionError."""

    def __init__(self, server):
        self._server, self._ids = server, {}

    def start(self, home, away):
        self._ids[home, away] = start(self._server, home, away)["id"]

    def update(self, home, away, *score):
        set_score(self._server, self._ids[home, away], score)

    def finish(self, home, away):
        finish(self._server, self._ids.get((home, away), "unknown"))

    def get(self):
        return self._server.http.get("/api/board.txt").text


@pytest.fixture
def board(shared):
    for match in get(shared, "/api/board")["matches"]:
        finish(shared, match["id"])
    return BoardOverHttp(shared)


@pytest.mark.parametrize(("calls", "last", "summary"), SCENARIOS, ids=range(1, 11))
def test_football_scenario(board, calls, last, summary):
    for name, *arguments in calls:
        getattr(board, name)(*arguments)
    if last:
        with pytest.raises(AssertionError, match=r"already_live|not_found|bad_request"):
            getattr(board, last[0])(*last[1:])
    assert board.get() == summary


def test_two_world_cups_give_the_right_summaries(board):
    play_world_cups(board)


def test_the_first_item_starts_a_match_in_the_same_update_as_its_event(shared, match_id):
    (result,) = send(shared, match_id, "0x781002")
    assert result.pop("message")
    assert result == {
        "n": 1,
        "item": "0x781002",
        "verdict": "accepted",
        "reason": None,
        "score": [2, 0],
        "seq": 1,
    }
    match = get(shared, f"/api/matches/{match_id}")
    assert match.pop("started_at").endswith("Z") and match.pop("start_order") >= 1
    assert match == {
        "id": match_id,
        "sport": "basketball",
        "teams": ["Team 1", "Team 2"],
        "status": "live",
        "score": [2, 0],
        "elapsed": 15,
        "seq": 1,
        "settled": [0, 0],
    }
    assert events(shared, match_id) == [
        {"id": 1, "elapsed": 15, "team": 1, "points": 2, "score": [2, 0], "origin": "feed"}
    ]


def test_an_invalid_item_is_kept_but_starts_no_match(shared, match_id):
    (result,) = send(shared, match_id, "oops")
    assert (result["verdict"], result["reason"], result["seq"]) == ("invalid", "malformed", 0)
    assert refused(shared.http.get(f"/api/matches/{match_id}")) == (404, "not_found")
    (anomaly,) = get(shared, "/api/anomalies", match=match_id)["anomalies"]
    assert (anomaly["kind"], anomaly["n"], anomaly["item"]) == ("malformed", 1, "oops")
    assert [(r["n"], r["seq"]) for r in send(shared, match_id, "0x781002")] == [(2, 1)]


def test_a_batch_gives_the_results_of_its_items_sent_one_by_one(shared, match_id):
    items = ["a title", *SAMPLE_2[:9], "0xzz", *SAMPLE_2[9:]]
    assert send(shared, match_id, *items) == [send(shared, f"{match_id}b", item)[0] for item in items]
    assert events(shared, match_id) == events(shared, f"{match_id}b")


def test_the_audit_has_todays_verdict_with_the_score_first_answered(shared, match_id):
    answered = send(shared, match_id, *SAMPLE_2)
    audit = get(shared, f"/api/matches/{match_id}/items")["items"]
    assert [(r["item"], r["score"], r["seq"]) for r in audit] == [
        (r["item"], r["score"], r["seq"]) for r in answered
    ]
    assert (audit[25]["verdict"], audit[25]["reason"]) == ("repaired", "wrong_total")
    assert get(shared, f"/api/matches/{match_id}/items", after=24, limit=2)["items"] == audit[24:26]


def test_the_last_events(shared, match_id):
    send(shared, match_id, *SAMPLE_1)
    path, every = f"/api/matches/{match_id}/events", events(shared, match_id)
    assert (len(every), every[-1]["score"]) == (28, [27, 29])
    assert [get(shared, path, last=n)["events"] for n in (0, 3, 99)] == [[], every[-3:], every]
    assert get(shared, f"{path}/last") == {"event": every[-1]}
    for bad in ("-1", "x", "1.5"):
        assert refused(shared.http.get(path, params={"last": bad})) == (400, "bad_request")


def test_a_match_without_events_has_no_last_one(shared, match_id):
    start(shared, match_id, f"{match_id} B", id=match_id)
    assert get(shared, f"/api/matches/{match_id}/events/last") == {"event": None}


def test_seq_counts_what_changes_a_match(shared, match_id):
    path = f"/api/matches/{match_id}"
    created = shared.http.post(
        "/api/matches", json={"sport": "football", "teams": ["a", "b"], "id": match_id}
    )
    assert created.status_code == 201
    answers = [
        created.json(),
        set_score(shared, match_id, [1, 0], elapsed=60),
        set_score(shared, match_id, [1, 0]),
        ok(shared.http.patch(path, json={"teams": [" c ", "d"]})),
        finish(shared, match_id),
        ok(shared.http.post(f"{path}/reopen")),
    ]
    assert [match["seq"] for match in answers] == [1, 2, 2, 3, 4, 5]
    assert [answers[-1][key] for key in ("teams", "status", "score", "elapsed")] == [
        ["c", "d"],
        "live",
        [1, 0],
        60,
    ]


def test_two_scorers_cannot_erase_each_others_goals(shared, match_id):
    seq = start(shared, match_id, f"{match_id} B", id=match_id)["seq"]
    set_score(shared, match_id, [1, 0], if_seq=seq)
    late = shared.http.put(f"/api/matches/{match_id}/score", json={"score": [0, 1], "if_seq": seq})
    assert refused(late) == (409, "stale")
    assert get(shared, f"/api/matches/{match_id}")["score"] == [1, 0]


def test_a_set_score_holds_against_repeats_and_the_feed_goes_on_from_it(shared, match_id):
    send(shared, match_id, "0x781002", "0xf0101f")
    set_score(shared, match_id, [2, 2])
    assert [r["score"] for r in send(shared, match_id, "0xf0101f", "0x1e02012")] == [[2, 2], [4, 2]]


def test_items_after_the_finish_count_once_the_match_is_reopened(shared, match_id):
    send(shared, match_id, *SAMPLE_2[:10])
    finished = finish(shared, match_id)
    late = send(shared, match_id, *SAMPLE_2[10:], "oops")
    assert {(r["verdict"], r["reason"]) for r in late[:-1]} == {("rejected", "after_finish")}
    assert get(shared, f"/api/matches/{match_id}") == finished
    reopened = ok(shared.http.post(f"/api/matches/{match_id}/reopen"))
    assert (reopened["score"], reopened["seq"]) == ([25, 29], finished["seq"] + 1)

    def verdicts(match_id):
        return [(r["verdict"], r["reason"]) for r in get(shared, f"/api/matches/{match_id}/items")["items"]]

    send(shared, f"{match_id}b", *SAMPLE_2, "oops")
    assert verdicts(match_id) == verdicts(f"{match_id}b")
    assert events(shared, match_id) == events(shared, f"{match_id}b")


@pytest.fixture(scope="module")
def fixtures(shared):
    start(shared, "Peru", "Chile", id="over")
    finish(shared, "over")
    start(shared, "Peru", "Fiji", id="on")
    start(shared, "Mali", "Togo", id="other")
    start(shared, "Peru", "Fiji", "basketball", id="hoops")


@pytest.mark.parametrize(
    ("method", "path", "body", "expected"),
    [
        ("POST", "", {"sport": "football", "teams": ["FIJI", "Cuba"]}, (409, "already_live")),
        ("POST", "", {"sport": "football", "teams": ["Oman", "Cuba"], "id": "over"}, (409, "id_taken")),
        ("POST", "", {"sport": "football", "teams": ["Oman", "Cuba"], "id": "a\n"}, (400, "bad_request")),
        ("POST", "", {"sport": "curling", "teams": ["Oman", "Cuba"]}, (400, "bad_request")),
        ("POST", "", {"sport": "football", "teams": ["Oman"]}, (400, "bad_request")),
        ("POST", "", {"sport": "football", "teams": ["Oman", " "]}, (400, "bad_request")),
        ("POST", "", [], (400, "bad_request")),
        ("POST", "", None, (400, "bad_request")),
        ("PATCH", "/other", {"teams": ["Mali", "peru"]}, (409, "already_live")),
        ("PATCH", "/nobody", {"teams": ["Oman", "Cuba"]}, (404, "not_found")),
        *[
            ("PUT", "/on/score", {"score": [x, 0]}, (400, "bad_request"))
            for x in (-1, True, 1.5, "1", None, 1000)
        ],
        ("PUT", "/on/score", {"score": [1, 0], "elapsed": -1}, (400, "bad_request")),
        ("PUT", "/hoops/score", {"score": [256, 0]}, (400, "bad_request")),
        ("PUT", "/over/score", {"score": [1, 0]}, (409, "finished")),
        ("POST", "/over/finish", None, (409, "finished")),
        ("POST", "/over/reopen", None, (409, "already_live")),
        ("POST", "/on/reopen", None, (409, "already_live")),
        ("POST", "/on/items", {"items": ["0x781002"]}, (409, "wrong_sport")),
        ("POST", "/no%20spaces/items", {"items": ["0x781002"]}, (400, "bad_request")),
        ("POST", f"/{'x' * 65}/items", {"items": ["0x781002"]}, (400, "bad_request")),
        ("GET", "/nobody/items", None, (404, "not_found")),
        ("GET", "/on/nothing", None, (404, "not_found")),
        ("GET", "?status=paused", None, (400, "bad_request")),
        ("PUT", "/on", None, (405, "bad_request")),
    ],
)
def test_a_refused_call_changes_nothing(shared, fixtures, method, path, body, expected):
    before = get(shared, "/api/matches")
    assert refused(shared.http.request(method, f"/api/matches{path}", json=body)) == expected
    assert get(shared, "/api/matches") == before


def test_matches_come_in_pages_the_latest_started_first(server):
    for n in range(7):
        start(server, f"H{n}", f"A{n}", "football" if n % 3 else "basketball", id=f"m{n}")
    finish(server, "m4")

    def pages(path):
        while path:
            page = get(server, path)
            yield [match["id"] for match in page["matches"]]
            path = page["next"]

    assert list(pages("/api/matches?limit=3")) == [["m6", "m5", "m4"], ["m3", "m2", "m1"], ["m0"]]
    assert list(pages("/api/matches?limit=2&sport=football&status=live")) == [["m5", "m2"], ["m1"]]
    assert [match["id"] for match in get(server, "/api/board", sport="basketball")["matches"]] == [
        "m6",
        "m3",
        "m0",
    ]


def test_a_restart_brings_every_match_back(serve, tmp_path):
    server = serve(store=tmp_path / "scores.db")
    send(server, "final", *SAMPLE_2[:26])
    start(server, "Peru", "Chile", id="over")
    finish(server, "over")
    paths = [
        "/api/matches",
        "/api/board",
        "/api/anomalies",
        "/api/matches/final/items",
        "/api/matches/final/events",
    ]
    before = [get(server, path) for path in paths]
    server.restart()
    assert [get(server, path) for path in paths] == before
    assert send(server, "final", *SAMPLE_2[26:])[-1]["score"] == [25, 29]
