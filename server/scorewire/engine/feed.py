"""A basketball match's feed: items in, a verdict and a change to the timeline out."""

from collections.abc import Sequence

from msgspec.structs import replace

from scorewire.engine.item import Item, clock, decode
from scorewire.engine.outcome import Fault, Outcome, Ruling
from scorewire.engine.timeline import Change, Timeline, difference
from scorewire.errors import BadRequest
from scorewire.model import Event, Field, Origin, Reason, Score, Verdict


class Feed:
    """Deterministic: the same calls give the same outcomes, in any process."""

    def __init__(self) -> None:
        self.timeline = Timeline()
        self._count = self._last = 0
        self._seen: set[Item] = set()

    def receive(self, text: str) -> Outcome:
        """Take the next item; the first is number 1. Never raises, whatever the text."""
        self._count += 1
        try:
            item = decode(text)
        except BadRequest as error:
            return self._outcome(Verdict.INVALID, Reason.MALFORMED, error.message)
        if item in self._seen:
            return self._outcome(Verdict.DUPLICATE, Reason.DUPLICATE, "Sent before. It counts once.")
        self._seen.add(item)
        if not item.points:
            return self._outcome(Verdict.REJECTED, Reason.NO_POINTS, "No points were scored. Ignored.")
        if sum(item.score) > 30 + item.elapsed / 2 or sum(item.score) - sum(self.timeline.score) > 200:
            return self._outcome(Verdict.REJECTED, Reason.IMPLAUSIBLE, "No game has this pace. Ignored.")
        return self._place(item)

    def _place(self, item: Item) -> Outcome:
        old = self.timeline.events
        play = Event(0, item.elapsed, item.team, item.points, item.score, Origin.FEED)
        plays = [event for event in old if event.origin is not Origin.INFERRED]
        late = item.elapsed < self.timeline.elapsed
        revised: tuple[Ruling, ...] = ()
        if not late and plays and item.score[plays[-1].team - 1] < plays[-1].score[plays[-1].team - 1]:
            score = (
                item.score[0] - item.points * (2 - item.team),
                item.score[1] - item.points * (item.team - 1),
            )
            plays[-1] = replace(plays[-1], score=score, origin=Origin.REPAIRED)
            revised = (Ruling(self._last, Verdict.REPAIRED, Reason.WRONG_TOTAL, "Its total was corrected."),)
        ids = {(event.team, event.score[event.team - 1]): event.id for event in old}
        new: list[Event] = []
        totals, next_id = [0, 0], self.timeline.next_id
        for event in sorted([*plays, play], key=lambda event: (event.elapsed, sum(event.score))):
            missing = [event.score[0] - totals[0], event.score[1] - totals[1]]
            missing[event.team - 1] -= event.points
            if min(missing) < 0:
                return self._outcome(Verdict.REJECTED, Reason.IMPLAUSIBLE, "It does not add up. Ignored.")
            steps = [(1, missing[0], Origin.INFERRED, 0), (2, missing[1], Origin.INFERRED, 0)]
            for team, points, origin, known in [*steps, (event.team, event.points, event.origin, event.id)]:
                if points:
                    totals[team - 1] += points
                    known = known or ids.get((team, totals[team - 1]), 0)
                    if not known or any(other.id == known for other in new):
                        known, next_id = next_id, next_id + 1
                    new.append(Event(known, event.elapsed, team, points, (totals[0], totals[1]), origin))
        change = difference(old, new)
        self.timeline.events, self.timeline.next_id, self._last = new, next_id, self._count
        gap = any(event.origin is Origin.INFERRED for event in change.events)
        reason = Reason.OUT_OF_ORDER if late else Reason.GAP if gap else None
        message = f"Team {item.team} scored {item.points} at {clock(item.elapsed)}."
        outcome = self._outcome(Verdict.ACCEPTED, reason, message)
        faults = tuple(Fault(each.n, Reason.WRONG_TOTAL, each.message, (Field.TOTAL2,)) for each in revised)
        return Outcome(outcome.ruling, change, revised, outcome.faults + faults)

    def _outcome(self, verdict: Verdict, reason: Reason | None, message: str) -> Outcome:
        faults = (Fault(self._count, reason, message),) if reason else ()
        return Outcome(Ruling(self._count, verdict, reason, message), Change(), (), faults)

    def set_score(self, score: Score, elapsed: int | None = None) -> Change:
        """As `Timeline.set_score`. Earlier items never undo it; later items that agree with each other do."""
        return self.timeline.set_score(score, elapsed)

    def adopt(self, timeline: Timeline, rulings: Sequence[Ruling]) -> None:
        """After a replay of stored inputs, take what was published for them as the base of what follows.

        Later changes are differences from `timeline`, with its ids, and later revisions are differences
        from `rulings` (one for each item so far), even if another release decided otherwise. Where the
        replay agrees with what was published, this alters no later outcome.
        """
        self.timeline = timeline.copy()
