"""`feed`: send a file or a pipe to a server."""

from typing import Annotated

import typer

from scorewire.cli.options import DEFAULT_URL, ItemsFile, TokenOption, Url
from scorewire.cli.source import Source
from scorewire.errors import BadRequest


def feed(
    file: ItemsFile,
    match_id: Annotated[
        str | None,
        typer.Option("--match", metavar="ID", help="The match. A new id starts a basketball match."),
    ] = None,
    court: Annotated[
        str | None, typer.Option(metavar="ID", help="Or a court, which takes game after game.")
    ] = None,
    supplier: Annotated[
        str | None, typer.Option("--source", metavar="NAME", help="The supplier, where there are several.")
    ] = None,
    speed: Annotated[
        float | None, typer.Option(metavar="X", help="Replay at X times the match clock, not all at once.")
    ] = None,
    retry_for: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help="How long the server may be away.  [default: 5 at the start, then 600]",
        ),
    ] = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Send a file or a pipe of items to a match or a court.

    A pipe's lines are sent as they come. Prints each faulty item, and at the end a count by verdict.

    Examples:
      scorewire feed game.txt --match final --speed 20
      nc supplier.example 9000 | scorewire feed - --court c1 --source main
    """
    if (match_id is None) == (court is None):
        raise BadRequest("Say where the items go: either --match ID or --court ID.")
    if speed is not None and not speed >= 0.001:
        raise BadRequest(
            f"--speed is 1 for real time, 20 for twenty times as fast, and at least 0.001; not {speed:g}."
        )
    if retry_for is not None and not retry_for >= 0:
        raise BadRequest(f"--retry-for is 0 or more seconds, not {retry_for:g}.")
    with Source(file) as source:
        from scorewire.cli.feeder import Destination, Feeder
        from scorewire.client import Client

        destination = Destination(match_id or court or "", court is not None, supplier)
        Feeder(Client(url, token=token), destination, speed, retry_for).run(source)
