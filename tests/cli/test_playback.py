import pytest

from scorewire.cli.playback import Pace
from scorewire.feed.item import Item, encode
from scorewire.simulator import simulate
from tests.support.samples import SAMPLE_2


@pytest.mark.parametrize(
    ("clocks", "pauses"),
    [
        pytest.param([900, 920, 920, 950], [0, 20, 0, 30], id="a start in mid-match"),
        pytest.param([10, 30, 1500, 50, 70], [0, 20, 20, 0, 20], id="a wild clock"),
        pytest.param([10, 30, 1500, 1500, 50], [0, 20, 20, 0, 0], id="a wild clock sent twice"),
        pytest.param([3000, 10, 30, 50], [0, 0, 20, 20], id="a wild first clock"),
        pytest.param([10, 30, 1500], [0, 20, 120], id="a wild last clock"),
        pytest.param([500, 520, 3, 540], [0, 20, 0, 20], id="a clock far back"),
        pytest.param([10, 50, 30, 70], [0, 20, 0, 40], id="a swap"),
        pytest.param([4070, 4090, 4110, 4130], [0, 20, 20, 20], id="the wrap"),
        pytest.param([10, 30, 700, 720], [0, 20, 670, 20], id="a true outage"),
        pytest.param([0, 300, 600, 900], [0, 300, 300, 300], id="a sparse feed"),
    ],
)
def test_the_pauses_are_those_of_the_true_clock(clocks, pauses):
    assert list(Pace().pauses([encode(Item(clock, 1, 2, (2, 0))) for clock in clocks])) == pauses


def test_what_does_not_decode_goes_at_once():
    assert list(Pace().pauses(["title", "0x781002", "junk", "0xf0101f"])) == [0, 0, 0, 15]


def test_sample_2_takes_the_time_between_its_first_and_last_plays():
    assert sum(Pace().pauses(SAMPLE_2)) == 579 - 15


@pytest.mark.parametrize("seed", range(20))
def test_a_faulty_game_takes_about_as_long_as_the_true_one(seed):
    game = simulate(seed, 0.25)
    assert sum(Pace().pauses(game.items)) == pytest.approx(game.events[-1].elapsed, rel=0.2)
