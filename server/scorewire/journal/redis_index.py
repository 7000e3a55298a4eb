"""The members of the sorted set `index`, which finds matches in Redis. All have one score, and sort as text.

A member is a label, the match's start order and its id, with a tab between any two parts. So the matches of
one label are a range of the set, in start order. No id or team's key holds a tab.
"""

from scorewire.journal.listing import MatchFilter, sortable, time_of
from scorewire.match.teams import team_key
from scorewire.model import Match, Sport

Range = tuple[str, str]
"""The highest and the lowest member, as ZREVRANGEBYLEX takes them."""


def members_of(match: Match) -> list[str]:
    labels = [f"status\t{match.status}\t{match.sport}", f"time\t{sortable(time_of(match))}"]
    labels += (f"team\t{team_key(team)}" for team in match.teams)
    if match.competition is not None:
        labels.append(f"competition\t{match.competition}")
    return [f"{label}\t{match.start_order:016d}\t{match.id}" for label in labels]


def label_ranges(wanted: MatchFilter, before: int | None) -> list[Range]:
    """Ranges in start order that together hold every wanted match, and as few others as labels allow."""
    if wanted.team is not None:
        labels = [f"team\t{team_key(wanted.team)}"]
    elif wanted.competition is not None:
        labels = [f"competition\t{wanted.competition}"]
    else:
        sports = [wanted.sport] if wanted.sport else list(Sport)
        labels = [f"status\t{status}\t{sport}" for status in wanted.statuses for sport in sports]
    top = "~" if before is None else f"{before:016d}"
    return [(f"({label}\t{top}", f"[{label}\t") for label in labels]


def time_range(since: str, until: str) -> Range:
    """The matches of a period, which are in the order of their times."""
    return f"(time\t{until}", f"[time\t{since}"
