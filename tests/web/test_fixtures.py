from tests.support.calls import call, ok, refused, schedule


def edit(server, match_id, **changes):
    return call(server, "PATCH", match_id, changes)


def test_a_date_is_kept_as_written_until_the_fixture_gets_a_time(server):
    made = schedule(server, "g", "A", "B", scheduled_at="2027-03-06T00:00:00+09:00", date_only=True)
    assert (made["scheduled_at"], made["date_only"]) == ("2027-03-06T00:00:00Z", True)
    assert ok(edit(server, "g", court="c1"))["date_only"]
    assert "date_only" not in ok(edit(server, "g", scheduled_at="2027-03-06T10:00:00Z"))
    assert ok(edit(server, "g", date_only=True))["scheduled_at"] == "2027-03-06T00:00:00Z"
    assert "date_only" not in ok(edit(server, "g", scheduled_at=None))
    assert refused(edit(server, "g", date_only=True)) == (400, "bad_request")


def test_only_a_fixture_is_postponed(server):
    assert schedule(server, "g", "A", "B", postponed=True)["postponed"]
    assert "postponed" not in ok(edit(server, "g", postponed=None))
    assert ok(edit(server, "g", postponed=True))["postponed"]
    assert "postponed" not in ok(call(server, "POST", "g/start"))
    assert refused(edit(server, "g", postponed=True)) == (400, "bad_request")


def test_a_format_may_say_how_long_its_overtimes_are(server):
    youth = {"periods": 2, "seconds": 1500, "overtime": 600}
    assert schedule(server, "g", "A", "B", sport="football", format=youth)["format"] == youth
    ok(call(server, "POST", "g/start"))
    clock = ok(call(server, "PUT", "g/clock", {"running": False, "period": 4}))["clock"]
    assert clock["elapsed"] == 60 * 60
