from datetime import UTC, datetime, timedelta


def test_a_fixture_may_have_only_a_date_an_overtime_and_be_postponed(shell):
    entered = shell.output(
        *("match", "schedule", "Ants", "Bees", "--match", "a", "--at", "2027-03-06", "--format", "2x25+10"),
        *("--timezone", "Asia/Tokyo"),
    )
    assert "scheduled, Sat 2027-03-06 (match a)" in entered
    edited = shell.output(
        "match", "edit", "a", "--postponed", "--sport", "basketball", "--timezone", "America/Lima"
    )
    assert "scheduled, Sat 2027-03-06, postponed (match a)" in edited
    shown = "".join(shell.output("match", "show", "a", "--json").split())
    assert '"overtime":600' in shown and '"sport":"basketball"' in shown


def test_a_court_is_delayed_and_a_game_moved(shell):
    soon = (datetime.now(UTC) + timedelta(minutes=10)).replace(second=0, microsecond=0)
    details = (
        "--at",
        f"{soon:%Y-%m-%d %H:%M}",
        "--timezone",
        "UTC",
        "--court",
        "c1",
        "--sport",
        "basketball",
    )
    shell.output("match", "schedule", "Ants", "Bees", "--match", "a", *details)
    code, _, warning = shell.finish(
        shell.start("match", "schedule", "Cats", "Dogs", "--match", "b", *details)
    )
    assert code == 0 and "clashes with Ants - Bees (match a): both have the court c1" in warning
    delayed = shell.output("court", "delay", "c1", "20", "--timezone", "UTC")
    assert delayed.count(f"{soon + timedelta(minutes=20):%H:%M}") == 2
    shell.output("feed", "sample.txt", "--court", "c1")
    assert shell.output("match", "move", "a", "--to", "b").startswith("Cats 25 - Dogs 29: live")
    (row,) = (line for line in shell.output("court", "list").splitlines() if line.startswith("c1"))
    assert row.index("Cats 25 - Dogs 29") < row.index("Ants - Bees")
