"""Inputs that change no score and make no update: what the watchdog notices, and acknowledgements."""

from msgspec.structs import replace

from scorewire import limits
from scorewire.errors import NotFound
from scorewire.match.draft import Draft
from scorewire.match.inputs import Acknowledge, FallSilent, Overdue
from scorewire.model import Ack, Alert, AlertKind


def notice(draft: Draft, noticed: FallSilent | Overdue) -> None:
    """Record a silence or a stuck source, unless an item has come since or another node was first."""
    health = draft.health
    if health.idle_since is None:
        return
    has_backup = len(health.sources) > 1
    if isinstance(noticed, FallSilent):
        if not health.silent and noticed.idle_since == health.idle_since:
            quiet = round((draft.now - noticed.idle_since).total_seconds())
            message = f"No item has come for {quiet} s, so viewers are told that the feed is silent."
            anomalies = () if has_backup else draft.silence(message, next(iter(health.sources), None))
            draft.add(noticed, anomalies=anomalies)
        return
    is_silence = noticed.kind is AlertKind.SILENT
    source = health.sources.get(noticed.source)
    since = health.idle_since if source is None else source.last_at if is_silence else source.last_new_at
    if noticed.since == since and (noticed.source, noticed.kind) not in health.alerts:
        message = f"No item has come from this source for {round((draft.now - since).total_seconds())} s."
        draft.add(
            noticed, anomalies=draft.silence(message, noticed.source) if is_silence and has_backup else ()
        )


def match_of_alert(alert_id: str) -> str:
    return alert_id.partition(".")[0]


def acknowledge(draft: Draft, ack: Acknowledge) -> Alert:
    if (alert := draft.ledger.alerts.get(ack.alert)) is None:
        raise NotFound(f"There is no alert {ack.alert[:100]!r}. /api/alerts lists them.", "alert")
    acks = alert.acks or ((alert.ack,) if alert.ack else ())  # Older stores have only `ack`.
    own = Ack(draft.by or "", draft.now, ack.note or None)
    if not any(other.by == own.by and own.note in (None, other.note) for other in acks):
        acks = (*acks, own)[-limits.ACKS_PER_ALERT :]
    alert = replace(alert, acks=acks, ack=next((one for one in reversed(acks) if one.note), acks[0]))
    if alert.id in draft.health.doubts:
        alert = replace(alert, cleared_at=draft.now)
    draft.add(ack, alerts=(alert,), by=draft.by)
    return alert
