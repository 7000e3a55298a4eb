"""What a node tells its operators: Prometheus metrics, and a log line for each thing worth knowing."""

import logging
import time
from collections.abc import Callable
from datetime import datetime

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from scorewire.match.inputs import Edit, Finish, Reopen, SetScore
from scorewire.match.record import Record
from scorewire.model import Match, Reason, Verdict

log = logging.getLogger("scorewire")

LATENCY_BUCKETS = (0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5)


class Telemetry:
    """Items and anomalies count on the node that took them, so that a sum over nodes is right."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        items = Counter(
            "scorewire_items", "Items received, by their first verdict.", ["verdict"], registry=registry
        )
        anomalies = Counter("scorewire_anomalies", "Anomalies, by kind.", ["kind"], registry=registry)
        self._items = {verdict: items.labels(verdict) for verdict in Verdict}
        self._anomalies = {kind: anomalies.labels(kind) for kind in Reason}
        self._evictions = Counter("scorewire_evictions", "Subscribers that were cut off.", registry=registry)
        self._latency = Histogram(
            "scorewire_broadcast_latency_seconds",
            "From an input's arrival until its update is written to the match's last viewer.",
            buckets=LATENCY_BUCKETS,
            registry=registry,
        )

    def gauge(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"scorewire_{name}", meaning, registry=self.registry).set_function(read)

    def delivered(self, received_at: datetime) -> None:
        self._latency.observe(max(0, time.time() - received_at.timestamp()))

    def evicted(self, who: str, why: str) -> None:
        self._evictions.inc()
        log.warning("Cut off the subscriber at %s: %s", who, why)

    def stored(self, record: Record) -> None:
        if record.result is not None:
            self._items[record.result.verdict].inc()
        if record.match is not None:
            _log_update(record, record.match)
        for anomaly in record.anomalies:
            self._anomalies[anomaly.kind].inc()
            log.warning("%s: %s: %s", anomaly.match, anomaly.kind, anomaly.message)
        for kind in record.withheld:
            self._anomalies[kind].inc()


def _log_update(record: Record, match: Match) -> None:
    if match.seq == 1:
        log.info("%s: started, %s, %s - %s", match.id, match.sport, *match.teams)
        return
    match record.input:
        case Edit():
            log.info("%s: named %s - %s", match.id, *match.teams)
        case SetScore():
            log.info("%s: score set to %d-%d", match.id, *match.score)
        case Finish(idle_since=None):
            log.info("%s: finished at %d-%d", match.id, *match.score)
        case Finish():
            log.info("%s: finished at %d-%d, because its feed was idle", match.id, *match.score)
        case Reopen():
            log.info("%s: reopened at %d-%d", match.id, *match.score)
