import json
import socket

import pytest

from scorewire import client as api
from scorewire.client import Client
from tests.support.samples import SAMPLE_2
from tests.support.timing import PATIENCE


async def test_a_feed_is_sent_and_read_back(scorewire_server):
    results = await scorewire_server.send("final", SAMPLE_2)

    assert [result.item for result in results] == SAMPLE_2
    events = await scorewire_server.events("final")
    assert len(events) == 27
    assert await scorewire_server.events("final", last=2) == events[-2:]
    assert await scorewire_server.events("final", last=0) == []
    assert await scorewire_server.last_event("final") == events[-1]
    assert (await scorewire_server.match("final")).score == (25, 29)
    assert [result.n for result in await scorewire_server.items("final", after=7, limit=2)] == [8, 9]
    assert (await scorewire_server.items_text("final")).split() == SAMPLE_2
    assert len((await scorewire_server.events_csv("final")).splitlines()) == 1 + 27
    assert [feed.items for feed in await scorewire_server.feeds()] == [30]
    assert (await scorewire_server.feed("final")).items == 30
    assert "duplicate" in [anomaly.kind for anomaly in await scorewire_server.anomalies(match_id="final")]
    assert await scorewire_server.anomalies(match_id="other") == []


async def test_text_is_split_into_items_and_a_list_is_not(scorewire_server):
    assert len(await scorewire_server.send("a", "0x781002, 0xf0101f")) == 2
    assert len(await scorewire_server.send("b", ["0x781002, 0xf0101f"])) == 1


async def test_a_football_match_from_start_to_reopening(scorewire_server):
    started = await scorewire_server.start("Sweden", "Norway", match_id="derby")
    assert (started.id, started.sport, started.score) == ("derby", "football", (0, 0))
    scored = await scorewire_server.set_score("derby", (1, 0), elapsed=600, if_seq=started.seq)
    assert (scored.score, scored.elapsed) == ((1, 0), 600)
    renamed = await scorewire_server.rename("derby", "Côte d'Ivoire", "Norway")
    assert await scorewire_server.board() == [renamed]
    assert await scorewire_server.board(sport="basketball") == []
    assert await scorewire_server.board_text() == "1. Côte d'Ivoire 1 - Norway 0"
    assert (await scorewire_server.finish("derby")).status == "finished"
    assert (await scorewire_server.reopen("derby")).status == "live"


async def test_matches_follows_the_pages_and_keeps_its_filter(scorewire_server):
    await scorewire_server.send("hoops", "0x781002")
    ids = [(await scorewire_server.start(f"Home {n}", f"Away {n}")).id for n in range(103)]

    assert [match.id async for match in scorewire_server.matches(sport="football")] == ids[::-1]


async def test_health_is_a_yes_or_a_no(scorewire_server):
    assert await scorewire_server.healthy()
    assert await scorewire_server.ready()
    assert "scorewire_" in await scorewire_server.metrics()
    async with scorewire_server.outage():
        assert not await scorewire_server.healthy()
        assert not await scorewire_server.ready()


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (api.BadRequest, lambda client: client.set_score("live", (-1, 0))),
        (api.BadRequest, lambda client: client.match("../board")),
        (api.BadRequest, lambda client: client.match("live\n")),
        (api.NotFound, lambda client: client.match("nowhere")),
        (api.AlreadyLive, lambda client: client.start("Norway", "Sweden")),
        (api.IdTaken, lambda client: client.start("Mexico", "Canada", match_id="live")),
        (api.Finished, lambda client: client.set_score("over", (1, 0))),
        (api.WrongSport, lambda client: client.send("live", "0x781002")),
        (api.Stale, lambda client: client.set_score("live", (1, 0), if_seq=0)),
        (api.TooLarge, lambda client: client.send("big", ["0"] * 10_001)),
        (api.TooLarge, lambda client: client.send("big", "0x781002\n" * 1_000_000)),
    ],
)
async def test_a_refusal_raises_the_error_of_its_code(scorewire_server, error, call):
    await scorewire_server.start("Sweden", "Norway", match_id="live")
    await scorewire_server.start("Spain", "Brazil", match_id="over")
    await scorewire_server.finish("over")
    with pytest.raises(error):
        await call(scorewire_server)


@pytest.mark.scorewire_server(token="a-token-for-this-test")
async def test_without_the_token_calls_and_handshakes_are_unauthorized(scorewire_server):
    assert (await scorewire_server.session()).signed_in
    async with Client(scorewire_server.url, token="another") as stranger:
        assert await stranger.board() == []
        with pytest.raises(api.Unauthorized):
            await stranger.send("final", "0x781002")
        with pytest.raises(api.Unauthorized):
            await stranger.subscribe_anomalies().__aenter__()


async def test_a_server_that_is_down_is_unavailable_and_named(scorewire_server):
    message = f"Cannot reach {scorewire_server.url} .Connection refused"
    async with scorewire_server.outage():
        with pytest.raises(api.Unavailable, match=message):
            await scorewire_server.board()
        with pytest.raises(api.Unavailable, match=message):
            await scorewire_server.subscribe("final").__aenter__()


async def test_a_server_that_never_answers_is_given_up():
    with socket.create_server(("127.0.0.1", 0)) as mute:
        async with Client(f"127.0.0.1:{mute.getsockname()[1]}", timeout=0.05) as client:
            with pytest.raises(api.Unavailable, match=r"did not answer within 0\.05 s"):
                await client.board()
            with pytest.raises(api.Unavailable, match=r"did not answer within 0\.05 s"):
                await client.subscribe_board().__aenter__()


async def test_tls_to_a_plain_server_is_not_worth_a_retry(scorewire_server):
    async with Client(scorewire_server.url.replace("http", "https")) as client:
        with pytest.raises(api.ScorewireError, match="TLS") as raised:
            await client.board()
    assert not isinstance(raised.value, api.Unavailable)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_proxy_variables_do_not_divert_loopback(scorewire_server, monkeypatch, host):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "https_proxy", "ws_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{refusing.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        url = scorewire_server.url.replace("127.0.0.1", host)
        async with Client(url, timeout=PATIENCE) as client, client.subscribe_board() as board:
            assert await client.board() == board.matches == []


@pytest.mark.parametrize("proxy", ["http://user:secret/@{}", "http://{}/secret"])
async def test_an_unusable_proxy_variable_is_not_quoted(scorewire_server, monkeypatch, proxy):
    monkeypatch.setenv("https_proxy", proxy.format(scorewire_server.url.removeprefix("http://")))
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(api.BadRequest, match="proxy") as refused:
        async with Client("https://scores.invalid") as client, client.subscribe_board():
            pass
    assert "secret" not in str(refused.value)


def test_an_unusable_proxy_variable_is_named_as_the_cause(monkeypatch):
    monkeypatch.setenv("all_proxy", "gopher://127.0.0.1")
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(api.BadRequest, match="proxy"):
        Client("http://scores.invalid")  # Nothing is sent.


@pytest.mark.parametrize(
    ("typed", "url", "ws_url"),
    [
        ("localhost:8000", "http://localhost:8000", "ws://localhost:8000"),
        (" HTTP://127.0.0.1:8000/ ", "http://127.0.0.1:8000", "ws://127.0.0.1:8000"),
        ("https://[::1]/scores/", "https://[::1]/scores", "wss://[::1]/scores"),
    ],
)
def test_a_url_is_taken_as_people_type_it(typed, url, ws_url):
    client = Client(typed)
    assert (client.url, client.ws_url) == (url, ws_url)


@pytest.mark.parametrize(
    "url", ["", "ws://localhost", "http://localhost:x", "localhost:99999", "a:secret@localhost"]
)
def test_a_bad_url_is_refused_with_a_good_one_and_no_password(url):
    with pytest.raises(api.BadRequest, match="must look like") as raised:
        Client(url)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("status", "body", "error", "code"),
    [
        (418, json.dumps({"error": {"code": "teapot", "message": "Brew."}}), api.ScorewireError, "teapot"),
        (502, "<h1>Bad Gateway</h1>", api.Unavailable, "unavailable"),
        (404, "<h1>Not Found</h1>", api.ScorewireError, "error"),
        (200, "<h1>Welcome</h1>", api.ScorewireError, "error"),
    ],
)
async def test_an_answer_from_a_newer_or_other_server_is_still_our_error(scripted, status, body, error, code):
    client = await scripted(process_request=lambda socket, request: socket.respond(status, body))
    with pytest.raises(api.ScorewireError) as raised:
        await client.board()
    assert (type(raised.value), raised.value.code) == (error, code)
