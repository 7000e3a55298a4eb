"""What `notify` says: one notice for each alert, and one message for many notices."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import IntEnum

from scorewire.model import Alert, Match

LONGEST_BODY = 20_000
LONGEST_TITLE = 200

# What starts markup, a link, an emoji's name or a mention in one chat service or another. Escaping would
# not do: several services take "plain text" and read it as Markdown all the same.
_MARKUP = re.compile(
    r"[<>*`~|\\\[\]] | @(?=\S) | \#(?=[^\W\d]) | &(?=\#?\w+;) | (?<![^\W_])_ | _(?![^\W_])"
    r"| :(?=//) | :(?=[a-z+-][\w+-]*:)",
    re.VERBOSE,
)
_TO_FULL_WIDTH = 0xFEE0
# Control characters, line separators and direction overrides.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


class Urgency(IntEnum):
    """The order of a message's lines."""

    SERVER_FAILING = 0
    SERVER_BACK = 1
    OPENED = 2
    CLEARED = 3
    TRIAL = 4
    """A test, which is sent as an opening is, so that a pager shows it too."""


@dataclass(frozen=True)
class Notice:
    subject: str
    """A later notice on the same subject says all that this one does, so it replaces one that is unsent."""
    urgency: Urgency
    headline: str
    detail: str

    @property
    def line(self) -> str:
        return f"{self.headline}. {self.detail}"


def inert(text: str) -> str:
    """One line that no service formats and that mentions nobody: such signs become their full-width twins."""
    return _MARKUP.sub(lambda found: chr(ord(found[0]) + _TO_FULL_WIDTH), _INVISIBLE.sub(" ", text))


def clock_time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%H:%M:%S} UTC"


def alert_notice(alert: Alert, match: Match | None) -> Notice:
    """An alert's notice. Without the match, which may have been deleted, it gives only the match's id."""
    facts = [f"Match {alert.match}"]
    if match and match.court:
        facts.append(f"court {match.court}")
    if alert.source:
        facts.append(f"source {alert.source}")
    facts.append(f"opened {clock_time(alert.opened_at)}")
    if alert.cleared_at:
        facts.append(f"cleared {clock_time(alert.cleared_at)}")
    detail = f"{alert.message} {', '.join(facts)}."
    if alert.ack:
        detail += f" Acknowledged by {alert.ack.by}" + (f": {alert.ack.note}" if alert.ack.note else ".")
    state, urgency = ("Cleared", Urgency.CLEARED) if alert.cleared_at else ("Alert", Urgency.OPENED)
    who = " v ".join(match.teams) if match else alert.match
    if match and match.replay:
        who = f"a replay of {who}"
    return Notice(alert.id, urgency, inert(f"{state} ({alert.kind}): {who}"), inert(detail))


def title(notices: Collection[Notice]) -> str:
    first = min(notices, key=lambda notice: notice.urgency)
    if len(notices) == 1:
        return textwrap.shorten(f"scorewire: {first.headline}", LONGEST_TITLE, placeholder="…")
    counts = Counter(notice.urgency for notice in notices)
    parts = [first.headline] if first.urgency < Urgency.OPENED else []
    for urgency in (Urgency.OPENED, Urgency.CLEARED):
        if count := counts[urgency]:
            parts.append(f"{count:,} alert{'' if count == 1 else 's'} {urgency.name.lower()}")
    return f"scorewire: {', '.join(parts)}"


def body(notices: Collection[Notice], room: int, dropped: int = 0, size: Callable[[str], int] = len) -> str:
    """A message whose `size` is within `room`: whole notices, or else as many headlines as fit."""
    room = min(room, LONGEST_BODY)
    ordered = sorted(notices, key=lambda notice: notice.urgency)
    whole = "\n".join(notice.line for notice in ordered)
    if not dropped and (size(whole) <= room or len(ordered) == 1):
        while size(whole := whole[:room]) > room:
            whole = whole[:-1]
        return whole
    total = len(ordered) + dropped
    left = room - size(_more(total))
    lines = []
    for notice in ordered:
        left -= size(notice.headline + "\n")
        if left < 0:
            break
        lines.append(notice.headline)
    return "\n".join([*lines, _more(total - len(lines))] if len(lines) < total else lines)


def _more(count: int) -> str:
    return f"And {count:,} more: see the console."
