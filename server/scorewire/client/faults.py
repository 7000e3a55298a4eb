"""The subscriptions to what goes wrong. Both read one stream, and each hands out its own kind."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import cast

from scorewire import limits, messages
from scorewire.client.subscription import News, Subscription, Unannounced
from scorewire.messages import AlertChanged, AnomalyRaised, AnomalySnapshot, Message
from scorewire.model import Alert, Anomaly


class _AlertsById(dict[str, Alert]):
    """Alerts by id, the least recently changed first."""

    def put(self, alert: Alert) -> None:
        self.pop(alert.id, None)
        self[alert.id] = alert
        if alert.cleared_at:
            for old in [kept.id for kept in self.values() if kept.cleared_at][: -limits.RECENT_ALERTS]:
                del self[old]


class _FaultSubscription(Subscription[News]):
    _known = messages.AnomalyMessage
    _announced: type[News]

    @property
    def anomalies(self) -> list[Anomaly]:
        """The recent ones, oldest first."""
        return list(self._anomalies)

    @property
    def alerts(self) -> list[Alert]:
        """The open ones and the recent, oldest first."""
        return sorted(self._alerts.values(), key=lambda alert: alert.opened_at)

    def _begin(self, first: Message) -> None:
        self._queued_ids: deque[str] = deque(maxlen=limits.RECENT_ANOMALIES)
        self._anomalies: deque[Anomaly] = deque(maxlen=limits.RECENT_ANOMALIES)
        self._queued_alerts, self._alerts = _AlertsById(), _AlertsById()
        for change in self._changes(first):
            self._apply(change)

    def _new_changes(self, message: Message) -> Iterator[News | Unannounced]:
        for change in self._changes(message):
            yield cast(News, change) if type(change) is self._announced else Unannounced(change)

    def _changes(self, message: Message) -> Iterator[Anomaly | Alert | AnomalySnapshot]:
        if isinstance(message, AnomalyRaised):
            self._queued_ids.append(message.anomaly.id)
            yield message.anomaly
        elif isinstance(message, AlertChanged):
            self._queued_alerts.put(message.alert)
            yield message.alert
        elif isinstance(message, AnomalySnapshot):
            seen = set(self._queued_ids)
            fresh = [anomaly for anomaly in message.anomalies if anomaly.id not in seen]
            self._queued_ids.extend(anomaly.id for anomaly in fresh)
            changed = [alert for alert in message.alerts if alert != self._queued_alerts.get(alert.id)]
            self._queued_alerts = _by_id(message.alerts)
            yield from fresh
            yield from changed
            # The snapshot itself comes last, to drop the alerts of matches that were deleted.
            yield message

    def _apply(self, change: Anomaly | Alert | AnomalySnapshot) -> None:
        if isinstance(change, Anomaly):
            self._anomalies.append(change)
        elif isinstance(change, Alert):
            self._alerts.put(change)
        else:
            self._alerts = _by_id(change.alerts)


def _by_id(alerts: Iterable[Alert]) -> _AlertsById:
    in_order = sorted(alerts, key=lambda alert: alert.cleared_at or alert.opened_at)
    return _AlertsById((alert.id, alert) for alert in in_order)


class AnomalySubscription(_FaultSubscription[Anomaly]):
    """Hands out each new `Anomaly` once, those raised while it was cut off included."""

    _announced = Anomaly

    def _describe(self) -> str:
        if not self._anomalies:
            return "no anomaly"
        latest = self._anomalies[-1]
        return f"{len(self._anomalies)} in all, the latest a {latest.kind} in {latest.match}"


class AlertSubscription(_FaultSubscription[Alert]):
    """Hands out an `Alert` when it opens, clears or is acknowledged; after an outage, each that changed."""

    _announced = Alert

    def _describe(self) -> str:
        still_open = [f"{alert.kind} in {alert.match}" for alert in self.alerts if not alert.cleared_at]
        return f"{len(still_open)} open ({', '.join(still_open[:3])})" if still_open else "no open alert"
