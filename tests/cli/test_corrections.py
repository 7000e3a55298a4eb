import signal

import msgspec

from tests.support.receiver import SAY_NOTHING, Receiver
from tests.support.samples import SAMPLE_2


async def test_missed_points_stay_until_undone_and_awaited_ones_count_once(shell, scorewire_server):
    await scorewire_server.send("m", SAMPLE_2)
    shell.output("play", "add", "m", "home", "2", "--missed")
    shell.output("update", "--match", "m", "27", "31", "--awaited")
    assert (await scorewire_server.send("m", "0x12c0d8ea 0x1400d8fe"))[-1].score == (29, 31)
    added = (await scorewire_server.history("m"))[0]
    assert "Added 2 for Team 1" in shell.output("match", "history", "m")
    assert "27 - Team 2 31" in shell.output("play", "undo", "m", "--of", str(added.id))


async def test_an_amended_finish_keeps_its_shootout_until_that_is_removed(shell, scorewire_server):
    shell.output("start", "Sweden", "Norway", "--match", "m")
    shell.output("finish", "--match", "m", "--score", "1-1", "--shootout", "4-3")
    shell.output("finish", "--match", "m", "--amend", "--score", "2-2")
    assert (await scorewire_server.match("m")).shootout == (4, 3)
    shell.output("finish", "--match", "m", "--amend", "--remove", "shootout")
    assert (await scorewire_server.match("m")).shootout is None


async def test_a_command_repeats_a_write_whose_answer_was_lost_under_one_key(shell, scorewire_server):
    await scorewire_server.send("m", SAMPLE_2)
    with Receiver() as proxy:
        proxy.body, proxy.usual = msgspec.json.encode(await scorewire_server.match("m")), 200
        proxy.answers += [200, 504, 404]
        shell.output("play", "add", "m", "home", "--url", proxy.url)
        _, *tries = proxy.take(4)
    assert len({request.headers["idempotency-key"] for request in tries}) == 1


def test_a_courts_delay_is_repeated_under_one_key_too(shell):
    with Receiver() as proxy:
        proxy.body, proxy.usual = b'{"matches": []}', 200
        proxy.answers += [504]
        assert shell.finish(shell.start("court", "delay", "c1", "20", "--url", proxy.url))[0] == 0
        assert len({request.headers["idempotency-key"] for request in proxy.take(2)}) == 1


def test_ctrl_c_before_the_answer_names_the_key_that_makes_a_second_run_safe(shell):
    with Receiver() as proxy:
        proxy.usual = SAY_NOTHING
        undo = shell.start("play", "undo", "m", "--url", proxy.url)
        key = proxy.next().headers["idempotency-key"]
        undo.send_signal(signal.SIGINT)
        code, _, errors = shell.finish(undo)
    assert (code, errors.endswith(f"--idempotency-key {key}.\n")) == (130, True)
