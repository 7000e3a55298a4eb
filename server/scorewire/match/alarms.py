"""Faults as the anomalies that operators see, within the limit for a flood."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from scorewire import limits
from scorewire.feed.outcome import Fault
from scorewire.match.ledger import Ledger
from scorewire.model import Anomaly

FLOOD_NOTICE = (
    f" The match has had {limits.ANOMALIES_PER_MINUTE} anomalies in a minute, so more are only counted."
)


class Alarms:
    """The anomalies of one draft. `new_texts` has the items that the ledger does not have yet, by number."""

    def __init__(self, ledger: Ledger, new_texts: Mapping[int, str], now: datetime) -> None:
        self._ledger = ledger
        self._new_texts = new_texts
        minute_ago = now - timedelta(minutes=1)
        recent = takewhile(lambda anomaly: anomaly.at > minute_ago, reversed(ledger.anomalies))
        self._left = max(0, limits.ANOMALIES_PER_MINUTE - sum(1 for _ in recent))

    def anomalies(self, faults: Sequence[Fault], tag: str, at: datetime) -> tuple[Anomaly, ...]:
        """The first of the faults, as many as there is room for."""
        ledger, raised = self._ledger, []
        for number, fault in enumerate(faults[: self._left]):
            self._left -= 1
            text = self._new_texts.get(fault.n)
            item = ledger.results[fault.n - 1].item if text is None else text
            message = fault.message if self._left else fault.message + FLOOD_NOTICE
            raised.append(
                Anomaly(f"{tag}-{number}", ledger.id, fault.kind, fault.n, item, message, at, fault.suspect)
            )
        return tuple(raised)
