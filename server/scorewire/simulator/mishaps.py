"""What befalls a feed once, and lasts: a device's restart, its totals changing places, or another game."""

from collections.abc import Callable, Sequence
from random import Random

from msgspec.structs import replace

from scorewire.feed.item import CLOCK_PERIOD, HEX_WORD, Item, unpack
from scorewire.simulator.faults import Sent
from scorewire.simulator.invented import invent_plays

_ITEMS_OF_THE_OTHER_GAME = 30


def _clock_restarted(item: Item, last: Item) -> Item:
    return replace(item, elapsed=(item.elapsed - last.elapsed) % CLOCK_PERIOD)


def _totals_restarted(item: Item, last: Item) -> Item:
    return replace(item, score=(max(0, item.score[0] - last.score[0]), max(0, item.score[1] - last.score[1])))


def _totals_swapped(item: Item, last: Item) -> Item:
    return replace(item, score=(item.score[1], item.score[0]))


_DEVICES: dict[str, Callable[[Item, Item], Item]] = {
    "clock_restart": _clock_restarted,
    "totals_restart": _totals_restarted,
    "swapped_totals": _totals_swapped,
}
MISHAPS = (*_DEVICES, "other_game")


def befall(feed: list[Sent], plays: Sequence[Item], kinds: Sequence[str], rng: Random) -> list[Sent]:
    """The feed after each of these mishaps. Those of a device come at plays well apart from each other."""
    devices = [kind for kind in _DEVICES if kind in kinds]
    for number, kind in enumerate(devices, 1):
        start = len(plays) * number // (len(devices) + 1) + rng.randint(-5, 5)
        feed = _from_play(feed, start, plays[start - 1], kind)
    if "other_game" in kinds:
        feed = feed + [Sent(hex(play.word)) for play in invent_plays(rng)[:_ITEMS_OF_THE_OTHER_GAME]]
    return feed


def _from_play(feed: list[Sent], start: int, last: Item, kind: str) -> list[Sent]:
    changed, index = [], -1
    for sent in feed:
        index = sent.index if sent.index >= 0 else index
        if index >= start and HEX_WORD.fullmatch(sent.text) and not (word := int(sent.text, 16)) >> 31:
            text = hex(_DEVICES[kind](unpack(word), last).word)
            sent = replace(sent, text=text, clock_intact=sent.clock_intact and kind != "clock_restart")
        changed.append(sent)
    return changed
