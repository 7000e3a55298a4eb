import json
import signal

from scorewire.client import Format
from tests.support.timing import PATIENCE


async def test_a_pipe_gets_each_message_as_a_line_through_a_restart(shell, scorewire_server):
    await scorewire_server.send("final", "0x781002")
    watch = shell.start("watch", "final")
    first = json.loads(watch.stdout.readline())
    assert (first["type"], first["match"]["score"], len(first["events"])) == ("snapshot", [2, 0], 1)
    await scorewire_server.restart()
    await scorewire_server.send("final", "0xf0101f")
    second = json.loads(watch.stdout.readline())
    assert (second["type"], second["seq"], second["match"]["score"]) == ("update", 2, [2, 3])
    watch.send_signal(signal.SIGINT)
    assert shell.finish(watch) == (130, "", "")


def test_it_ends_with_its_reader_though_nothing_happens(shell):
    watch = shell.start("watch")
    assert json.loads(watch.stdout.readline()) == {"type": "snapshot", "matches": []}
    watch.stdout.close()
    assert (watch.wait(PATIENCE), watch.stderr.read()) == (141, b"")


async def test_a_terminal_shows_the_match_and_whether_it_is_live(shell, scorewire_server):
    terminal = shell.in_terminal("watch", "final")
    terminal.wait_for("Waiting for the match to start")
    await scorewire_server.start("[/red]", ":smile:", sport="basketball", match_id="final")
    await scorewire_server.send("final", "0x781002")
    terminal.wait_for("[/red]   2 - 0   :smile:")
    async with scorewire_server.outage():
        terminal.wait_for("Connection lost")
    terminal.wait_for("Connected")
    terminal.process.send_signal(signal.SIGINT)
    terminal.wait_for("\x1b[?25h")  # The cursor is given back.
    assert terminal.process.wait(PATIENCE) == 130


async def test_a_terminal_shows_as_much_of_the_board_as_fits(shell, scorewire_server):
    for n in range(30):
        match = await scorewire_server.start(f"[bold]Home {n}", f"Away {n}")
    terminal = shell.in_terminal("watch")
    terminal.wait_for("and 12 more")
    await scorewire_server.set_score(match.id, (1, 0))
    terminal.wait_for("[bold]Home 29   1 - 0   Away 29")


async def test_a_terminal_follows_a_match_from_fixture_to_deletion(shell, scorewire_server):
    client = scorewire_server
    await client.schedule("Sweden", "Norway", match_id="m", court="p1", format=Format(2, 2700))
    shell.in_terminal("watch").wait_for("scheduled, court p1")
    terminal = shell.in_terminal("watch", "m")
    terminal.wait_for("Sweden   v   Norway")
    await client.start_fixture("m")
    await client.set_clock("m", running=True, period=2)
    terminal.wait_for("period 2, 45:")
    terminal.wait_for("period 2, 45:")  # No message comes between: the clock runs here.
    await client.finish("m", shootout=(4, 3))
    await client.confirm("m")
    terminal.wait_for("finished, confirmed, court p1, 4-3 on penalties")
    shell.in_terminal("watch", "--court", "p1").wait_for("Sweden   0 - 0   Norway")
    await client.unconfirm("m")
    await client.delete("m")
    terminal.wait_for("The match was deleted")
