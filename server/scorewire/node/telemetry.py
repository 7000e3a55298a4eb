"""What a node tells its operators: Prometheus metrics, and a log line for each thing worth knowing."""

import logging
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from itertools import accumulate
from math import inf

from msgspec import UNSET
from prometheus_client import CollectorRegistry, Counter, Gauge, Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from scorewire.match import inputs
from scorewire.match.key_values import TokenState
from scorewire.match.record import Record
from scorewire.model import AlertKind, Reason, Status, Verdict, score_text

log = logging.getLogger("scorewire")

LATENCY_BUCKETS = (0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5, inf)


class _Traffic(Collector):
    """What is counted for every item, in plain numbers: the library's own take a lock each time."""

    def __init__(self) -> None:
        self.items = dict.fromkeys(Verdict, 0)
        self.deliveries = [0] * len(LATENCY_BUCKETS)
        self.seconds = 0.0

    def collect(self) -> Iterator[Metric]:
        meaning = "Items received, by their first verdict."
        items = CounterMetricFamily("scorewire_items", meaning, labels=["verdict"])
        for verdict, count in self.items.items():
            items.add_metric([verdict], count)
        yield items
        yield HistogramMetricFamily(
            "scorewire_broadcast_latency_seconds",
            "From an input's arrival until its update is written to the match's last viewer.",
            list(zip(map(floatToGoString, LATENCY_BUCKETS), accumulate(self.deliveries), strict=True)),
            self.seconds,
        )


class Telemetry:
    """Items and anomalies count on the node that took them, so that a sum over nodes is right."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._traffic = _Traffic()
        registry.register(self._traffic)
        anomalies = Counter("scorewire_anomalies", "Anomalies, by kind.", ["kind"], registry=registry)
        self._anomalies = {kind: anomalies.labels(kind) for kind in Reason}
        self._evictions = Counter("scorewire_evictions", "Subscribers that were cut off.", registry=registry)

    def gauge(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"scorewire_{name}", meaning, registry=self.registry).set_function(read)

    def alert_gauges(self, count: Callable[[AlertKind], int]) -> None:
        gauge = Gauge("scorewire_open_alerts", "Open alerts in the store.", ["kind"], registry=self.registry)
        for kind in AlertKind:
            gauge.labels(kind).set_function(partial(count, kind))

    def delivered(self, received_at: datetime) -> None:
        seconds = max(0.0, time.time() - received_at.timestamp())
        self._traffic.deliveries[bisect_left(LATENCY_BUCKETS, seconds)] += 1
        self._traffic.seconds += seconds

    def evicted(self, who: str, why: str) -> None:
        self._evictions.inc()
        log.warning("Cut off the subscriber at %s: %s", who, why)

    def stored(self, record: Record) -> None:
        if record.result is not None:
            self._traffic.items[record.result.verdict] += 1
        elif isinstance(record.input, inputs.Repeat):
            verdict = Verdict.REJECTED if record.input.held else Verdict.DUPLICATE
            self._traffic.items[verdict] += record.input.count
        if record.result is None or record.changes_roster:
            _log_step(record)
        for anomaly in record.anomalies:
            self._anomalies[anomaly.kind].inc()
            log.warning("%s: %s: %s", anomaly.match, anomaly.kind, anomaly.message)
        for kind in record.withheld:
            self._anomalies[kind].inc()
        for alert in record.alerts:
            if not isinstance(record.input, inputs.Acknowledge):
                turn = "cleared" if alert.cleared_at else "opened"
                log.warning("%s: alert %s %s: %s", alert.match, alert.kind, turn, alert.message)


def _log_step(record: Record) -> None:
    given, match = record.input, record.match
    by = f", by {record.by}" if record.by else ""
    if isinstance(given, inputs.Delete):
        log.info("%s: %s%s", record.subject, given.reason, by)
    elif isinstance(given, TokenState):
        log.info("The token %s was %s%s", given.token.name, "revoked" if given.revoked else "made", by)
    elif match and (match.seq == 1 or record.starts):
        step = "scheduled" if match.status is Status.SCHEDULED else "started"
        log.info("%s: %s, %s, %s - %s", match.id, step, match.sport, *match.teams)
    elif match and isinstance(given, inputs.Edit) and given.teams is not UNSET:
        log.info("%s: named %s - %s%s", match.id, *match.teams, by)
    elif match and isinstance(given, inputs.Finish) and given.idle_since:
        log.info("%s: finished, at %d-%d, because its feed was idle", match.id, *match.score)
    elif isinstance(given, inputs.Command):
        # The step is part of the format, since the log's flood limit counts lines by their format.
        score = f", at {score_text(match.score)}" if match else ""
        log.info(f"%s: {_STEPS.get(type(given), 'changed')}%s%s", record.subject, score, by)


_STEPS: dict[type, str] = {
    inputs.Edit: "details edited",
    inputs.SetClock: "clock set",
    inputs.SetScore: "score set",
    inputs.AddPlay: "play added",
    inputs.ChangePlay: "play changed",
    inputs.StrikePlay: "play struck",
    inputs.Undo: "correction undone",
    inputs.Finish: "finished",
    inputs.Reopen: "reopened",
    inputs.Confirm: "confirmed",
    inputs.Unconfirm: "confirmation lifted",
    inputs.Split: "items split off",
    inputs.SetAside: "items set aside",
    inputs.Move: "game moved",
    inputs.UseSource: "source chosen",
}
