import logging
import resource

import pytest

from scorewire.cli import process


@pytest.mark.parametrize(
    ("hard", "hidden", "room"),
    [(resource.RLIM_INFINITY, 10_240, 9_740), (4_096, 4_096, 3_596), (10**6, 10**6, 50_000)],
    ids=["macOS", "a low hard limit", "room for all"],
)
def test_the_open_file_limit_is_raised_as_far_as_it_goes_and_a_shortfall_is_told(
    monkeypatch, caplog, hard, hidden, room
):
    granted = [256]

    def setrlimit(_, wanted):
        if wanted[0] > hidden:
            raise ValueError("current limit exceeds maximum limit")
        granted.append(wanted[0])

    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, hard))
    monkeypatch.setattr(resource, "setrlimit", setrlimit)
    with caplog.at_level(logging.INFO, "scorewire"):
        assert process.make_room(50_000) == room == granted[-1] - process.SPARE_FILES
    assert (f"room for {room} viewers" in caplog.text) == (room < 50_000)
