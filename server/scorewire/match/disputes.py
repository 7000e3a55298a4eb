"""The `disagree` alert for sources that have parted, and a person's choice between them."""

from collections.abc import Iterator, Sequence

from scorewire.errors import NotFound
from scorewire.feed.accounts import Dispute
from scorewire.feed.item import clock
from scorewire.match import devices
from scorewire.match.corrections import change_on_sheet
from scorewire.match.draft import Draft
from scorewire.match.inputs import UseSource
from scorewire.model import UNNAMED_SOURCE, AlertKind, Event, Match, SourceScore, score_text


def use_source(draft: Draft, command: UseSource, match: Match) -> Iterator[None]:
    if command.source not in draft.health.sources:
        known = ", ".join(map(_named, draft.health.sources))
        advice = f"Its sources are {known}." if known else "No source has sent it an item."
        raise NotFound(f"The match {match.id!r} has no source {_named(command.source)!r}. {advice}")
    sheet = draft.sheet_to_move()
    yield from sheet.use(command.source, command.use)
    draft.add(command, draft.scored(match), change_on_sheet(draft, match), revised=sheet.sources.revised)
    review(draft)


def review(draft: Draft) -> None:
    """With the last record, open or clear the alerts about what the sources say."""
    devices.review(draft)
    if len(draft.health.sources) < 2 or draft.match is None:
        return
    sources = draft.sheet.sources
    dispute = sources.final_dispute if draft.match.finished_at else sources.dispute
    scores = tuple(SourceScore(*each) for each in dispute.scores.items()) if dispute else ()
    draft.clear_alerts([a for a in draft.health.doubts.values() if a.sources and a.sources != scores])
    # One that a person has acknowledged stays cleared.
    acknowledged = (alert for alert in draft.ledger.alerts.values() if alert.ack)
    if dispute and all(alert.sources != scores for alert in (*draft.health.doubts.values(), *acknowledged)):
        event = _event_of(dispute, draft.sheet.timeline.events)
        message = _message(dispute, draft.match)
        draft.raise_doubt(AlertKind.DISAGREE, message, dispute.dissenter, event=event, sources=scores)


def _message(dispute: Dispute, match: Match) -> str:
    leader, dissenter = _named(dispute.leader), _named(dispute.dissenter)
    ours, theirs = dispute.parting.first_plays
    first = min((*ours, *theirs), key=lambda event: event.elapsed)
    scores = ", ".join(f"{_named(source)} {score_text(score)}" for source, score in dispute.scores.items())
    why = "as most sources do" if dispute.has_majority else "as it has so far"
    return (
        f"The sources {leader} and {dissenter} parted at {clock(first.elapsed)}, after "
        f"{score_text(dispute.parting.agreed)}: {leader} has {_plays(ours, match)}, and {dissenter} has "
        f"{_plays(theirs, match)}. As this opened, the scores were {scores}. "
        f"The match follows {leader}, {why}. If that is wrong, prefer {dissenter} or mute {leader}."
    )


def _event_of(dispute: Dispute, shown: Sequence[Event]) -> int | None:
    """The play that only the leader has, or else the last before the one that it lacks."""
    ours, _ = dispute.parting.first_plays
    elapsed = ours[0].elapsed if ours else dispute.parting.stoppages[0].clocks[0]
    earlier = [event for event in shown if event.elapsed <= elapsed]
    same = (
        e for e in earlier for p in ours[:1] if (e.elapsed, e.team, e.points) == (elapsed, p.team, p.points)
    )
    event = next(same, earlier[-1] if earlier else None)
    return event.id if event else None


def _plays(plays: Sequence[Event], match: Match) -> str:
    told = (
        f"{play.points} for {match.teams[play.team - 1]} (to {score_text(play.score)})" for play in plays[:3]
    )
    return " and ".join(told) or "no such play"


def _named(source: str | None) -> str:
    return source or UNNAMED_SOURCE
