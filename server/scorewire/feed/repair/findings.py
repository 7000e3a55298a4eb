"""What an operator is told of an item: the verdict, what was wrong, and what was done."""

from msgspec import Struct

from scorewire.feed.item import Item, clock
from scorewire.feed.repair.play import NOTHING, Arrival, Play, plus, start_of, wait
from scorewire.feed.timeline import Timeline
from scorewire.model import Field, Reason, Score, Verdict, score_text

_TOTALS = Field.TOTAL1, Field.TOTAL2


class Finding(Struct, frozen=True, gc=False):
    verdict: Verdict
    reason: Reason | None
    message: str
    suspect: tuple[Field, ...] = ()


SWAPPED_TOTALS = Finding(
    Verdict.REPAIRED,
    Reason.WRONG_TOTAL,
    "Its totals are in each other's place. They were swapped back.",
    _TOTALS,
)
SWAPPED_SCORER = Finding(
    Verdict.REPAIRED,
    Reason.WRONG_TEAM,
    "It names one team as the scorer, and raises the other's total. The scorer was corrected.",
    (Field.TEAM,),
)


def of_swapped(finding: Finding, swap: Finding) -> Finding:
    return swap if finding.reason is None and finding.verdict is Verdict.ACCEPTED else finding


def of_play(play: Play) -> Finding:
    """The finding on an item that stands for this play."""
    arrival = play.arrival
    if arrival.was_cut:
        message = (
            f"Team {play.team}'s {arrival.sent.points} at {clock(arrival.sent.elapsed)} was later cut to "
            f"{play.points}. The play was corrected to {score_text(play.score)}, and so were the totals "
            "since."
        )
        return Finding(Verdict.REPAIRED, Reason.OVERTURNED, message, (Field.POINTS, _TOTALS[play.team - 1]))
    if not play.as_sent:
        return _of_repair(play)
    if arrival.entered_late:
        message = (
            f"{_told(play)}, but the play was entered only after later ones. It was put in its place, and "
            f"team {play.team}'s totals since were raised by {play.points}."
        )
        return Finding(Verdict.ACCEPTED, Reason.LATE_ENTRY, message)
    if arrival.late:
        message = f"{_told(play)}, but the item came after later plays. It was put in its place."
        return Finding(Verdict.ACCEPTED, Reason.OUT_OF_ORDER, message)
    if play.missing != NOTHING:
        lack = f"no item had come for {_points(play.missing)} before it"
        message = f"{_told(play)}, but {lack}. {_inferred(play)}"
        return Finding(Verdict.ACCEPTED, Reason.GAP, message)
    return of_sound_play(play)


def of_sound_play(play: Play) -> Finding:
    return Finding(Verdict.ACCEPTED, None, _told(play) + ".")


def of_repeat(first: int) -> Finding:
    return Finding(Verdict.DUPLICATE, Reason.DUPLICATE, f"It repeats item {first}, so it changed nothing.")


def of_backup(first: Arrival) -> Finding:
    return Finding(Verdict.DUPLICATE, None, f"Another source sent this as item {first.n}, so it counts once.")


def of_garbled_copy(item: Item, original: Play) -> Finding:
    wrong = [(Reason.WRONG_TOTAL, field) for field in _differing_totals(item.score, original.score)]
    wrong += [(Reason.WRONG_TEAM, Field.TEAM)] * (item.team != original.team)
    wrong += [(Reason.WRONG_POINTS, Field.POINTS)] * (item.points != original.points)
    message = (
        f"It gives team {item.team} {_count(item.points)}, to {score_text(item.score)}. Another source's "
        f"item {original.arrival.n} fits better, with team {original.team}'s {original.points} to "
        f"{score_text(original.score)}, so only that one counts."
    )
    return Finding(Verdict.DUPLICATE, wrong[0][0], message, tuple(field for _, field in wrong))


def of_other_game(item: Item, timeline: Timeline) -> Finding:
    message = (
        f"Items at {score_text(item.score)} and {clock(item.elapsed)} are of another game: this match stands "
        f"at {score_text(timeline.score)} at {clock(timeline.elapsed)}. They are kept apart, and can be "
        "split off."
    )
    return Finding(Verdict.REJECTED, Reason.OTHER_MATCH, message, (Field.ELAPSED, *_TOTALS))


def of_error(error: Exception) -> Finding:
    message = f"Repair failed on this item ({error!r}), which is a fault in scorewire. It was left out."
    return Finding(Verdict.REJECTED, Reason.ERROR, message)


def of_copy(arrival: Arrival, original: Play) -> Finding:
    item = arrival.sent
    message = (
        f"Item {original.arrival.n} already has team {item.team}'s {item.points} to "
        f"{score_text(item.score)}. This is the same play with the clock at {clock(item.elapsed)}, so it "
        "counts once."
    )
    return Finding(
        Verdict.DUPLICATE, Reason.DUPLICATE if arrival.source == original.arrival.source else None, message
    )


def of_wiped(item: Item) -> Finding:
    message = (
        f"Team {item.team}'s {item.points} at {clock(item.elapsed)}, to {score_text(item.score)}, was later "
        "taken back. The play was removed, and the totals since were corrected."
    )
    return Finding(Verdict.REJECTED, Reason.OVERTURNED, message, (Field.POINTS, _TOTALS[item.team - 1]))


def of_noise(item: Item, head: Play) -> Finding:
    """The finding on an item that stands for no play, in a match whose last is `head`."""
    suspect = _differing_totals(item.score, plus(head.score, item.team, item.points))
    if not item.points:
        totals = f"totals of {score_text(item.score)} in a match at {score_text(head.score)}"
        message = f"It has no points, and {totals if suspect else 'the same totals'}, so it was ignored."
        return Finding(Verdict.REJECTED, Reason.NO_POINTS, message, (*suspect, Field.POINTS))
    if wait(head.elapsed, item.elapsed) is None:
        suspect = (Field.ELAPSED, *suspect)
    message = (
        f"Team {item.team}'s {item.points} to {score_text(item.score)} at {clock(item.elapsed)} does not fit "
        f"a match that stands at {score_text(head.score)} at {clock(head.elapsed)}, so it was left out."
    )
    return Finding(Verdict.REJECTED, Reason.IMPLAUSIBLE, message, suspect)


def _of_repair(play: Play) -> Finding:
    """The finding on a repaired item. The first wrong field gives the reason; the message has all."""
    item, begun = play.arrival.item, start_of(play)
    side = play.team - 1
    rise = f"team {play.team}'s total rose by {play.points} ({begun[side]} to {play.score[side]})"
    errors: list[tuple[Reason, tuple[Field, ...], str]] = []
    if totals := _differing_totals(item.score, play.score):
        text = (
            f"Team {play.team} scored {play.points} from {score_text(begun)}, but the totals say "
            f"{score_text(item.score)}. They were corrected to {score_text(play.score)}."
        )
        errors.append((Reason.WRONG_TOTAL, totals, text))
    if play.team != item.team:
        text = f"It names team {item.team} as the scorer, but {rise}. The scorer was corrected."
        errors.append((Reason.WRONG_TEAM, (Field.TEAM,), text))
    if play.points != item.points:
        text = f"It gives {_count(item.points)}, but {rise}. The points were corrected to {play.points}."
        errors.append((Reason.WRONG_POINTS, (Field.POINTS,), text))
    if not play.timed:
        text = (
            f"Its clock, {clock(item.elapsed)}, does not fit the plays around it. It was placed by its "
            f"totals, {score_text(play.score)}, at an estimated time after {clock(play.elapsed)}."
        )
        errors.append((Reason.WRONG_CLOCK, (Field.ELAPSED,), text))
    message = " ".join(text for _, _, text in errors)
    if play.missing != NOTHING:
        message += f" No item had come for {_points(play.missing)} before it. {_inferred(play)}"
    suspect = tuple(field for _, fields, _ in errors for field in fields)
    return Finding(Verdict.REPAIRED, errors[0][0], message, suspect)


def _differing_totals(one: Score, other: Score) -> tuple[Field, ...]:
    return tuple(field for side, field in enumerate(_TOTALS) if one[side] != other[side])


def _told(play: Play) -> str:
    return f"Team {play.team} scored {play.points} at {clock(play.elapsed)}, to {score_text(play.score)}"


def _count(points: int) -> str:
    return "1 point" if points == 1 else f"{points} points"


def _points(missing: Score) -> str:
    return " and ".join(
        f"{_count(points)} of team {team}" for team, points in enumerate(missing, 1) if points
    )


def _inferred(play: Play) -> str:
    return (
        "That point was inferred at the time."
        if sum(play.missing) == 1
        else "Those points were inferred at the time."
    )
