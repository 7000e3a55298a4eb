import pytest

from tests.support.samples import SAMPLE_2


@pytest.fixture
def server(scorewire_server, shell):
    """One that has had a live match, whose recording is in the shell's folder."""
    server = scorewire_server.blocking
    server.start("Otters", "Herons", sport="basketball", match_id="final")
    server.send("final", SAMPLE_2)
    (shell.folder / "final.jsonl").write_bytes(server.recording("final"))
    return server


def test_a_replay_reads_a_pipe_and_takes_other_teams(server, shell):
    arguments = "replay", "-", "--match", "again", "--speed", "inf", "--teams", "Foxes", "Badgers"
    assert shell.output(*arguments, stdin=server.recording("final")).startswith("Foxes 25 - Badgers 29")
    assert server.events("again") == server.events("final")


def test_a_command_that_names_teams_never_means_a_replay(server, shell):
    assert ", replay (match" in shell.output("replay", "final.jsonl", "--match", "again", "--speed", "inf")
    shell.output("finish", "Otters", "Herons")
    assert "start it first" in shell.refusal("update", "Otters", "Herons", "0", "0")[1]
    assert (server.match("final").status, server.match("again").status) == ("finished", "live")


def test_a_replay_shows_its_progress_and_outlasts_a_restart(server, shell):
    server.finish("final")
    lines = server.recording("final").splitlines()
    # Two seconds between the start and the first item.
    times = [b"2027-03-06T14:00:00Z"] + [b"2027-03-06T14:00:02Z"] * (len(lines) - 2)
    timed = [
        b'{"at":"%b",%b' % (at, line.partition(b",")[2]) for at, line in zip(times, lines[1:], strict=True)
    ]
    (shell.folder / "slow.jsonl").write_bytes(b"\n".join([lines[0], *timed]))

    terminal = shell.in_terminal("replay", "slow.jsonl", "--match", "again")
    terminal.wait_for(f" 1/{len(timed)}")
    with server.outage():
        terminal.wait_for("Waiting for it.")
    terminal.wait_for("Otters 25 - Herons 29: finished")
    assert server.match("again").seq == server.match("final").seq


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["sample.txt"], "use `scorewire feed`"), (["final.jsonl", "--speed", "0"], "above 0")],
)
def test_bad_input_is_refused_before_anything_is_sent(server, shell, arguments, cause):
    code, message = shell.refusal("replay", *arguments, "--match", "again")
    assert (code, cause in message) == (2, True)
    assert [match.id for match in server.matches()] == ["final"]
