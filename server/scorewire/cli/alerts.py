"""`scorewire alert …`."""

from typing import TYPE_CHECKING, Annotated

import typer

from scorewire.cli.asking import calls_server
from scorewire.cli.options import AsJson
from scorewire.cli.terminal import plain, print_json, print_table
from scorewire.cli.words import moment_text
from scorewire.model import Alert

if TYPE_CHECKING:
    from scorewire.client import Client


@calls_server
async def list_(
    client: "Client",
    cleared_too: Annotated[bool, typer.Option("--all", help="Also those that cleared recently.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the open alerts, oldest first.

    Example:
      scorewire alert list
    """
    alerts = [a for a in await client.alerts() if cleared_too or not a.cleared_at]
    alerts.sort(key=lambda alert: alert.opened_at)
    if as_json:
        print_json({"alerts": alerts})
        return
    rows = (
        [a.id, moment_text(a.opened_at), a.match, a.source or "", a.kind, _state(a), a.message]
        for a in alerts
    )
    print_table(["Id", "Opened", "Match", "Source", "Kind", "State", "What"], rows, "No alert is open.")


@calls_server
async def ack(
    client: "Client",
    alert_id: Annotated[str, typer.Argument(metavar="ALERT", help="Its id, as `alert list` prints it.")],
    why: Annotated[str | None, typer.Option("--note", metavar="TEXT", help="For the next shift.")] = None,
) -> None:
    """Say that you have seen an alert.

    Example:
      scorewire alert ack ALERT --note "The supplier is on it"
    """
    alert = await client.acknowledge(alert_id, note=why)
    print(plain(f"{alert.kind} in {alert.match}: {_state(alert)}"))


def _state(alert: Alert) -> str:
    state = "cleared" if alert.cleared_at else "open"
    if alert.ack is None:
        return state
    return f"{state}, seen by {alert.ack.by}" + (f" ({alert.ack.note})" if alert.ack.note else "")
