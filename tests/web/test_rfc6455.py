"""The connection against RFC 6455, byte by byte and with clients that we did not write."""

import json
import os
import socket
import subprocess
from http.client import HTTPResponse
from pathlib import Path

import pytest
from websockets import ConnectionClosed
from websockets.frames import Close, Frame, Opcode
from websockets.protocol import Protocol, Side

from scorewire import limits
from tests.browser.chromium import chromium
from tests.support.calls import metric_reaches, send
from tests.support.needs import program
from tests.support.timing import PATIENCE
from tests.support.viewer import HANDSHAKE, receive, websocket

ITEM = b"0x781002"


def masked(first_byte, payload=b""):
    assert len(payload) < 126
    return bytes([first_byte, 0x80 | len(payload)]) + bytes(4) + payload


def connected(server):
    return socket.create_connection(("127.0.0.1", server.port), PATIENCE)


def exchange(server, path, sent):
    """Every frame that comes back until the server closes. The bytes go in one piece with the handshake."""
    with connected(server) as client, client.makefile("rb") as answer:
        client.sendall(HANDSHAKE.format(path).encode() + sent)
        head, _, frames = answer.read().partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 101")
    parser = Protocol(Side.CLIENT)
    parser.receive_data(frames)
    assert parser.parser_exc is None
    return parser.events_received()


def test_the_key_is_answered_as_in_the_rfcs_example_however_slowly_it_comes(shared):
    head = HANDSHAKE.format("/ws/board").replace("A" * 22, "dGhlIHNhbXBsZSBub25jZQ")
    head = head.replace("Connection: Upgrade", "connection: keep-alive, upgrade").replace("web", "Web")
    with connected(shared) as client, HTTPResponse(client) as answer:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in head.encode():
            client.sendall(bytes([byte]))
        answer.begin()
        assert (answer.status, answer.headers["Sec-WebSocket-Accept"]) == (
            101,
            "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=",
        )


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("Version: 13", "Version: 8", 400),
        ("Sec-WebSocket-Version: 13\r\n", "", 400),
        ("AAAA==", "==", 400),
        ("Host:", f"Sec-WebSocket-Key: {'B' * 22}==\r\nHost:", 400),
        ("GET", "POST", 400),
        ("HTTP/1.1", "HTTP/1.0", 400),
        ("/ws/board", "/ws/board?" + "x" * 9000, 414),
        ("Host:", "A: b\r\n" * 130 + "Host:", 431),
    ],
    ids=["version 8", "no version", "short key", "two keys", "POST", "HTTP/1.0", "long path", "many headers"],
)
def test_a_refused_handshake_names_the_version_that_is_spoken(shared, old, new, status):
    with connected(shared) as client, HTTPResponse(client) as answer:
        client.sendall(HANDSHAKE.format("/ws/board").replace(old, new).encode())
        answer.begin()
        assert (answer.status, answer.headers["Sec-WebSocket-Version"]) == (status, "13")
        assert json.load(answer)["error"]["message"]


def test_a_handshake_behind_an_unanswered_request_is_refused(shared):
    with connected(shared) as client:
        client.sendall(b"GET /ops HTTP/1.1\r\n\r\n" + HANDSHAKE.format("/ws/board").encode())
        assert client.recv(12) == b"HTTP/1.1 400"


@pytest.mark.parametrize("path", ["/ws/board", "/ws/ingest/unused"])
@pytest.mark.parametrize(
    ("sent", "code"),
    [
        pytest.param(masked(0x88, b"\x03\xe8bye"), 1000, id="normal"),
        pytest.param(masked(0x88, b"\x0f\xa0"), 4000, id="the application's code"),
        pytest.param(masked(0x88), 1005, id="no code"),
        pytest.param(masked(0x88, b"\x03"), 1002, id="half a code"),
        pytest.param(masked(0x88, b"\x03\xee"), 1002, id="reserved code"),
        pytest.param(masked(0x88, b"\x03\xe8\xff"), 1007, id="reason not UTF-8"),
        pytest.param(b"\x81\x01x", 1002, id="unmasked"),
        pytest.param(masked(0xC1, b"x"), 1002, id="reserved bit"),
        pytest.param(masked(0x83), 1002, id="reserved opcode"),
        pytest.param(masked(0x09), 1002, id="fragmented ping"),
        pytest.param(b"\x89\xfe\x00\x7e" + bytes(130), 1002, id="long ping"),
        pytest.param(masked(0x80, b"x"), 1002, id="continuation of nothing"),
        pytest.param(masked(0x01, b"x") + masked(0x81, b"y"), 1002, id="message inside a message"),
        pytest.param(masked(0x01, b"\xc3") + masked(0x80, b"x"), 1007, id="fragments not UTF-8"),
        pytest.param(b"\x82\xff\x7f" + bytes(11), 1009, id="endless frame"),
    ],
)
def test_each_ending_gets_one_close_frame_with_its_code_and_then_nothing(shared, path, sent, code):
    *before, last = exchange(shared, path, sent + masked(0x89, b"too late"))
    assert (last.opcode, Close.parse(last.data).code) == (Opcode.CLOSE, code)
    assert Opcode.CLOSE not in [frame.opcode for frame in before]


async def test_a_message_may_come_in_fragments_that_split_a_character_with_a_ping_between(shared, match_id):
    async with websocket(shared, f"/ws/ingest/{match_id}") as feed:
        feed.transport.write(masked(0x01, ITEM + b" \xc3"))
        await (await feed.ping(b"between"))
        feed.transport.write(masked(0x8A, b"unasked") + masked(0x00) + masked(0x80, b"\xa9"))
        assert [result["item"] for result in (await receive(feed))["results"]] == ["0x781002", "é"]


async def test_fragments_count_together_towards_the_size_of_a_message(shared, match_id):
    async with websocket(shared, f"/ws/ingest/{match_id}") as feed:
        with pytest.raises(ConnectionClosed) as closed:
            await feed.send([" " * (limits.BODY_BYTES // 2)] * 3)
            await receive(feed)
    assert closed.value.rcvd.code == 1009


@pytest.mark.parametrize("filler", [masked(0x00), masked(0x8A)], ids=["empty fragments", "pongs"])
def test_a_feed_that_sends_frames_without_end_is_cut_off(shared, match_id, filler):
    def sent(count):
        return masked(0x01, ITEM) + filler * count + masked(0x80)

    within = sent(limits.FRAMES_PER_MESSAGE // 2) * 4
    *answers, last = exchange(shared, f"/ws/ingest/{match_id}", within + sent(2 * limits.FRAMES_PER_MESSAGE))
    assert len(answers) == 4 and Close.parse(last.data).code == 1008


async def test_items_sent_just_before_a_close_are_all_stored(shared, match_id):
    async with websocket(shared, f"/ws/matches/{match_id}") as viewer:
        repeats = masked(0x81, ITEM) * 600
        exchange(shared, f"/ws/ingest/{match_id}", repeats + masked(0x81, b"0xf0101f") + masked(0x88))
        while (await receive(viewer))["seq"] < 2:
            pass
    assert send(shared, match_id, "oops")[0]["n"] == 602


async def test_a_quiet_feed_is_pinged_and_is_sent_no_message(serve):
    with connected(serve("--heartbeat", "0.05")) as client, client.makefile("rb") as answer:
        client.sendall(HANDSHAKE.format("/ws/ingest/final").encode())
        while answer.readline() != b"\r\n":
            pass
        assert answer.read(4) == Frame(Opcode.PING, b"").serialize(mask=False) * 2


@pytest.mark.parametrize("how", ["half-close", "reset", "in mid-frame"])
async def test_a_client_that_leaves_without_a_close_frame_is_forgotten(shared, how):
    async with websocket(shared, "/ws/board") as viewer:
        await metric_reaches(shared, "scorewire_subscribers", 1)
        viewer.transport.write(masked(0x81, b"unfinished")[:-1] if how == "in mid-frame" else b"")
        viewer.transport.abort() if how == "reset" else viewer.transport.write_eof()
        await metric_reaches(shared, "scorewire_subscribers", 0)


NODE_CLIENT = """
const WebSocket = require("ws"), { once } = require("events"), [url, id] = process.argv.slice(1);
const next = async (socket) => JSON.parse((await once(socket, "message"))[0]);
(async () => {
  const viewer = new WebSocket(`${url}/ws/matches/${id}`), seen = [(await next(viewer)).type];
  const feed = new WebSocket(`${url}/ws/ingest/${id}`);
  await once(feed, "open");
  feed.send("0x78", { fin: false });
  feed.ping("between");
  seen.push(String((await once(feed, "pong"))[0]));
  feed.send("1002");
  const [answer, update] = await Promise.all([next(feed), next(viewer)]);
  seen.push(answer.results[0].verdict, update.match.score);
  viewer.close(4001, "bye");
  seen.push((await once(viewer, "close"))[0]);
  feed.send(Buffer.alloc(2 ** 20 + 1));
  seen.push((await once(feed, "close"))[0]);
  console.log(JSON.stringify(seen));
})();
"""


def test_nodes_ws_sends_fragments_and_pings_and_closes_either_way(shared, match_id):
    modules = Path("/usr/share/nodejs")
    if not (modules / "ws").exists():
        program("node-ws", package="node-ws")
    command = [program("node", package="nodejs"), "-e", NODE_CLIENT, shared.ws_url, match_id]
    seen = subprocess.check_output(
        command, env=os.environ | {"NODE_PATH": str(modules)}, timeout=3 * PATIENCE
    )
    assert json.loads(seen) == ["snapshot", "between", "accepted", [2, 0], 4001, 1009]


BROWSER_CLIENT = """async (url) => {
  const once = (socket, type) => new Promise((done) => socket.addEventListener(type, done, { once: true }));
  const next = async (socket) => JSON.parse((await once(socket, "message")).data);
  const ending = (socket) => once(socket, "close").then(({ code, wasClean }) => [code, wasClean]);
  const open = async (path) => {
    const socket = new WebSocket(url + path);
    await once(socket, "open");
    return socket;
  };
  const feed = await open("/ws/ingest/final");
  // Long enough for Chromium to send it in fragments.
  feed.send(" ".repeat(500_000) + "0x781002");
  const seen = [(await next(feed)).results[0].verdict];
  feed.close(1000, "done");
  seen.push(await ending(feed));
  const chatterer = await open("/ws/board");
  chatterer.send("x".repeat(5000));
  seen.push(await ending(chatterer));
  window.lastEnding = ending(await open("/ws/matches/final"));
  return seen;
}"""


def test_chromium_sends_fragments_and_sees_every_close_as_clean(serve):
    server = serve("--heartbeat", "0.05")
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{server.url}/healthz")
        assert page.evaluate(BROWSER_CLIENT, server.ws_url) == ["accepted", [1000, True], [1008, True]]
        assert server.stop() == 0
        assert page.evaluate("lastEnding") == [1012, True]
