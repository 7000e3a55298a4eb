"""The `disagree` alert for a device whose totals are not read as it sends them."""

from scorewire.feed.offsets import Offsets
from scorewire.feed.repair.play import NOTHING
from scorewire.match.draft import Draft
from scorewire.match.health import feed_or_source
from scorewire.model import Alert, AlertKind, Match, score_text


def review(draft: Draft) -> None:
    """With the last record, open an alert for each new assumption, and clear those of the ones that ended."""
    told, assumed = draft.assumed, draft.sheet.sources.assumed
    if assumed == told or draft.match is None:
        return
    draft.assumed = assumed
    draft.clear_alerts(a for a in open_alerts(draft) if assumed.get(a.source) != told.get(a.source))
    for source, offsets in assumed.items():
        if offsets != told.get(source):
            draft.raise_doubt(AlertKind.DISAGREE, _message(source, offsets, draft.match), source)


def open_alerts(draft: Draft) -> list[Alert]:
    """The open alerts about devices. The other `disagree` alerts have a remedy, or the sources' scores."""
    return [a for a in draft.health.doubts_of(AlertKind.DISAGREE) if not (a.remedy or a.sources)]


def _message(source: str | None, offsets: Offsets, match: Match) -> str:
    assumed, remedies = [], []
    if offsets.totals != NOTHING:
        assumed.append(
            f"sent low totals after {score_text(offsets.totals)}. That was taken for a restart of its "
            "device, so they are added to that score."
        )
        remedies.append("set the score")
    if offsets.swaps_totals:
        assumed.append("has begun to send each team's total in the other's place. They are swapped back.")
    elif offsets.swaps_team:
        assumed.append("names one team as the scorer, and raises the other's total. The totals are believed.")
    if offsets.repair:
        remedies.append("swap the teams' names")
    (home, away), (home_total, away_total) = match.teams, match.score
    return (
        f"{feed_or_source(source)} {' It also '.join(assumed)} As this opened, {home} had {home_total} and "
        f"{away} had {away_total}. If that is wrong, {' or '.join(remedies)}."
    )
