"""The calls by which operators and their monitors watch the feeds and the server."""

from collections import Counter
from datetime import UTC, datetime

from prometheus_client import generate_latest
from starlette.responses import Response

from scorewire import calls
from scorewire.errors import Unavailable
from scorewire.match.inputs import Acknowledge
from scorewire.match.ledger import Ledger
from scorewire.model import Alert, AlertKind, Match, Reason, Use
from scorewire.node.report import supplier_report
from scorewire.web.rights import Right
from scorewire.web.routing import MATCH, Call, Request

METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"


async def list_anomalies(request: Request) -> calls.Anomalies:
    """The recent anomalies, oldest first."""
    await request.node.journal.sync()
    replica, match_id = request.node.replica, request.query.match
    return calls.Anomalies(list((replica if match_id is None else await replica.ledger(match_id)).anomalies))


async def list_feeds(request: Request) -> Response:
    """How each live match's feed is doing. While the store is out of reach, as this node last knew."""
    replica = request.node.replica
    await request.node.journal.sync_if_available()
    await replica.load_live()
    ledgers = list(replica.live.values())
    return await request.long_list("feeds", (_health(request, x.match, x) for x in ledgers if x.match))


async def get_feed(request: Request) -> calls.FeedHealth:
    """How one match's feed is doing, or did."""
    return _health(request, *await request.match())


async def list_alerts(request: Request) -> calls.Alerts:
    """The open alerts and those that cleared lately, oldest first."""
    await request.node.journal.sync_if_available()
    return calls.Alerts(request.node.replica.alerts.all())


async def acknowledge_alert(request: Request) -> Alert:
    """Say that somebody has seen an alert, with a note for the next shift."""
    ack = Acknowledge(request.path["alert"], request.body.note or None)
    return await request.node.writer.acknowledge(ack, request.by)


async def get_report(request: Request) -> calls.Report:
    """For each source: its items, faults, missed plays, lag and silences, and its worst matches."""
    node = request.node
    return await supplier_report(node.replica, node.slicer, request.query.since, request.query.until)


async def liveness(request: Request) -> calls.Health:
    """Answers for as long as the process does."""
    return calls.Health()


async def readiness(request: Request) -> calls.Health:
    """Answers 200 while the store takes writes."""
    if not await request.node.journal.sync_if_available():
        raise Unavailable
    return calls.Health()


async def metrics(request: Request) -> Response:
    """This node's metrics, for Prometheus."""
    return Response(generate_latest(request.node.telemetry.registry), media_type=METRICS_TYPE)


def _health(request: Request, match: Match, ledger: Ledger) -> calls.FeedHealth:
    audit, health, now = ledger.audit, ledger.health, datetime.now(UTC)
    kinds: Counter[Reason] = Counter()
    for (_, kind), count in ledger.kinds.items():
        kinds[kind] += count
    sources = [
        calls.SourceHealth(
            source=name,
            items=source.items,
            idle=max(0, round((now - source.last_at).total_seconds(), 1)),
            faulty=source.faulty,
            kinds={kind: count for (of, kind), count in ledger.kinds.items() if of == name},
            silent=(name, AlertKind.SILENT) in health.alerts,
            score=source.score,
            use=source.use,
        )
        for name, source in health.sources.items()
    ]
    return calls.FeedHealth(
        match=match,
        items=audit.count,
        idle=min((source.idle for source in sources), default=None),
        faulty=max((source.faulty for source in sources if source.use is not Use.MUTE), default=0),
        kinds=kinds,
        silent=health.silent,
        viewers=request.node.streams.viewers(match.id, match.court),
        sources=sources,
    )


CALLS = [
    Call("GET", "/api/anomalies", list_anomalies, calls.Anomalies, Right.OPERATE, query=calls.AnomaliesQuery),
    Call("GET", "/api/feeds", list_feeds, calls.Feeds, Right.OPERATE),
    Call("GET", f"{MATCH}/feed", get_feed, calls.FeedHealth, Right.OPERATE),
    Call("GET", "/api/alerts", list_alerts, calls.Alerts, Right.OPERATE),
    Call("POST", "/api/alerts/{alert}/ack", acknowledge_alert, Alert, Right.OPERATE, body=calls.AckBody,
         example='{"note": "The supplier knows."}'),
    Call("GET", "/api/report", get_report, calls.Report, Right.OPERATE, query=calls.PeriodQuery),
    Call("GET", "/healthz", liveness, calls.Health),
    Call("GET", "/readyz", readiness, calls.Health),
    Call("GET", "/metrics", metrics, "text/plain", Right.OPERATE),
]  # fmt: skip
