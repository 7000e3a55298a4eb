"""The alerts of all matches: every open one, and those that cleared lately."""

from collections.abc import Iterable

from msgspec.structs import replace

from scorewire import limits
from scorewire.model import Alert, AlertKind


class AlertList:
    def __init__(self, changes: Iterable[Alert] = ()) -> None:
        self._open: dict[str, Alert] = {}
        self._cleared: dict[str, Alert] = {}
        self.deleted_while_open = ""
        """The last match that was deleted with an alert open."""
        for alert in changes:
            self.put(alert)

    def put(self, alert: Alert) -> None:
        if alert.kind is AlertKind.OVERRULED:  # Older stores hold these, and nothing is left to do about one.
            alert = replace(alert, cleared_at=alert.cleared_at or alert.opened_at)
        if alert.cleared_at is None:
            self._open[alert.id] = alert
            return
        self._open.pop(alert.id, None)
        self._cleared[alert.id] = alert
        if len(self._cleared) > limits.RECENT_ALERTS:
            del self._cleared[next(iter(self._cleared))]

    def remove_match(self, match_id: str) -> None:
        if any(alert.match == match_id for alert in self._open.values()):
            self.deleted_while_open = match_id
        for alerts in (self._open, self._cleared):
            for alert in [alert for alert in alerts.values() if alert.match == match_id]:
                del alerts[alert.id]

    def open(self) -> Iterable[Alert]:
        return self._open.values()

    def count_open(self, kind: AlertKind) -> int:
        return sum(alert.kind is kind for alert in self._open.values())

    def all(self) -> list[Alert]:
        """Every listed alert, oldest first."""
        return sorted([*self._open.values(), *self._cleared.values()], key=lambda a: (a.opened_at, a.id))
