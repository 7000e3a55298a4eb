import json
import signal
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from scorewire.simulator import simulate
from tests.support.samples import SAMPLE_1, SAMPLE_2
from tests.support.timing import PATIENCE


async def test_a_file_ends_with_a_count_by_verdict(shell, scorewire_server):
    (shell.folder / "game.txt").write_text("\n".join(["Final", *SAMPLE_1, *SAMPLE_1[-1:] * 500]))
    lines = shell.output("feed", "game.txt", "--match", "final").splitlines()
    assert lines[0].startswith("Item 1 (invalid, malformed): 'Final'")
    assert len(lines) == 2  # The resends are counted, and not listed.
    assert lines[-1] == "529 items: 28 accepted, 500 duplicate, 1 invalid. The score is 27-29."
    assert len(await scorewire_server.items("final")) == 529


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
async def test_a_pipes_lines_go_as_they_come(shell, scorewire_server, line_end):
    feed = shell.start("feed", "-", "--match", "final")
    async with scorewire_server.subscribe("final") as match:
        feed.stdin.write(b"0x781002" + line_end + b"0xf01")
        assert (await match.next(PATIENCE)).match.score == (2, 0)
        feed.stdin.write(b"01f" + line_end)
        assert (await match.next(PATIENCE)).match.score == (2, 3)
    assert shell.finish(feed) == (0, "2 items: 2 accepted. The score is 2-3.\n", "")


async def test_a_burst_of_noise_does_not_end_a_live_feed(shell, scorewire_server):
    feed = shell.start("feed", "-", "--match", "final")
    async with scorewire_server.subscribe("final") as match:
        feed.stdin.write(b"0x781002\n")
        await match.next(PATIENCE)
    code, output, _ = shell.finish(feed, b"\0" * 40 + b"\xff\x1b[2J\n0xf0101f")
    assert (code, output.splitlines()[-1]) == (0, "3 items: 2 accepted, 1 invalid. The score is 2-3.")
    assert "\x1b" not in output


async def test_it_retries_through_a_restart(shell, scorewire_server):
    feed = shell.start("feed", "-", "--match", "final")
    feed.stdin.write(b"title\n")
    feed.stdout.readline()
    async with scorewire_server.outage():
        feed.stdin.write("\n".join(SAMPLE_2).encode())
        assert b"Retrying" in feed.stderr.readline()
    code, _, errors = shell.finish(feed)
    assert (code, errors) == (0, "The server is back.\n")
    assert [result.item for result in await scorewire_server.items("final")] == ["title", *SAMPLE_2]


async def test_a_proxys_errors_are_waited_out_and_stored_items_do_not_count_twice(shell, scorewire_server):
    statuses = [502, 521, 200, 503, 500, 522, 404, 200]

    class Flaky(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            answer = httpx.post(scorewire_server.url + self.path, content=body, trust_env=False).content
            self.send_response_only(status := statuses.pop(0))
            self.end_headers()
            self.wfile.write(answer if status == 200 else b"Away")

    with HTTPServer(("127.0.0.1", 0), Flaky) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        arguments = ["feed", "sample.txt", "--match", "final", "--url", f"127.0.0.1:{proxy.server_port}"]
        code, _, _ = shell.finish(shell.start(*arguments))
        proxy.shutdown()
    assert (code, statuses) == (0, [])
    assert len(await scorewire_server.events("final")) == 27


async def test_it_gives_up_on_a_server_that_stays_away(shell, scorewire_server):
    async with scorewire_server.outage():
        code, message = shell.refusal("feed", "sample.txt", "--match", "final", "--retry-for", "0.2")
    assert code == 3
    assert "Cannot reach" in message


@pytest.mark.scorewire_server(token="a-token-for-this-test")
@pytest.mark.parametrize(
    ("options", "exit_code"),
    [
        ("--match final", 4),
        ("--match the/final", 2),
        ("--match final --speed 0", 2),
    ],
)
def test_a_refusal_that_no_retry_can_mend_stops_it_before_the_first_line(shell, options, exit_code):
    assert shell.start("feed", "-", *options.split()).wait(PATIENCE) == exit_code


async def test_a_football_match_is_refused_and_not_retried(shell, scorewire_server):
    await scorewire_server.start("Sweden", "Norway", match_id="derby")
    code, message = shell.refusal("feed", "sample.txt", "--match", "derby")
    assert code == 1
    assert "football" in message


async def test_speed_keeps_to_the_match_clock_and_shows_progress(shell):
    terminal = shell.in_terminal("feed", "sample.txt", "--match", "final", "--speed", "500")
    began = time.monotonic()
    terminal.wait_for("30/30")
    assert time.monotonic() - began > (579 - 15) / 500


async def test_ctrl_c_still_gives_the_count(shell):
    feed = shell.start("feed", "-", "--match", "final")
    feed.stdin.write(b"0x781002 0x781002 0xoops\n")
    assert feed.stdout.readline().startswith(b"Item 3 (invalid, malformed)")
    feed.send_signal(signal.SIGINT)
    feed.wait(PATIENCE)
    assert shell.finish(feed) == (130, "3 items: 1 accepted, 1 duplicate, 1 invalid. The score is 2-0.\n", "")


SIGNAL_AS_A_CALL_FAILS = """
import os
from scorewire.client.address import Address

unreachable = Address.unreachable

def signal_once(address, error):
    Address.unreachable = unreachable
    os.kill(os.getpid(), {stop})
    return unreachable(address, error)

Address.unreachable = signal_once
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_a_stop_at_the_very_moment_that_a_call_fails_is_not_lost(shell, scorewire_server, stop):
    # No other process could time the signal so exactly.
    (shell.folder / "sitecustomize.py").write_text(SIGNAL_AS_A_CALL_FAILS.format(stop=int(stop)))
    shell.environment["PYTHONPATH"] = str(shell.folder)
    feed = shell.start("feed", "-", "--match", "final")
    feed.stdin.write(b"0x781002 0xoops\n")
    feed.stdout.readline()
    async with scorewire_server.outage():
        code, _, errors = shell.finish(feed, b"0xf0101f\n")
    assert (code, errors.splitlines()[-1]) == (128 + stop, "1 item may not be stored. Feed again: 0xf0101f")


@pytest.mark.scorewire_server(token="a-token-for-this-test")
async def test_a_refusal_in_mid_game_prints_the_pipes_items_that_it_has_not_stored(shell, scorewire_server):
    shell.environment["SCOREWIRE_TOKEN"] = (await scorewire_server.add_token("acme", "feed")).token
    feed = shell.start("feed", "-", "--match", "final")
    feed.stdin.write(b"0x781002 0xoops\n")
    feed.stdout.readline()
    await scorewire_server.revoke_token("acme")
    code, _, errors = shell.finish(feed, b"0xf0101f\n")
    assert (code, errors.splitlines()[0]) == (4, "1 item may not be stored. Feed again: 0xf0101f")


async def test_a_court_takes_game_after_game_from_a_named_source(shell, scorewire_server):
    games = simulate(1), simulate(2)
    for match_id in ("one", "two"):
        await scorewire_server.schedule(
            match_id, f"{match_id}!", sport="basketball", court="c1", match_id=match_id
        )
    day = json.dumps([*games[0].items, *games[1].items]).encode()
    output = shell.output("feed", "-", "--court", "c1", "--source", "main", stdin=day)
    assert output.endswith(
        "The scores are {}-{} in one, {}-{} in two.\n".format(*games[0].score, *games[1].score)
    )
    assert {result.source for result in await scorewire_server.items("two")} == {"main"}
