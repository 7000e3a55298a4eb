"""`feed`: send a file, a pipe or a supplier's stream to a server."""

from typing import Annotated

import typer

from scorewire.cli.item_reader import ItemReader
from scorewire.cli.options import DEFAULT_URL, TokenOption, Url
from scorewire.errors import BadRequest


def feed(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A file of items, - for standard input, or tcp://HOST:PORT."),
    ],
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
            help="How long the server may be away.  [default: 5 at the start, then for ever]",
        ),
    ] = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Send items from a file, a pipe or a supplier.

    Lines are sent as they come, to a match or a court. A supplier is connected to again after every drop,
    until Ctrl-C. Prints each faulty item, and at the end a count by verdict.

    Examples:
      scorewire feed game.txt --match final --speed 20
      scorewire feed tcp://supplier.example:9000 --court c1 --source main
    """
    if (match_id is None) == (court is None):
        raise BadRequest("Say where the items go: either --match ID or --court ID.")
    if speed is not None and not speed >= 0.001:
        raise BadRequest(
            f"--speed is 1 for real time, 20 for twenty times as fast, and at least 0.001; not {speed:g}."
        )
    if retry_for is not None and not retry_for >= 0:
        raise BadRequest(f"--retry-for is 0 or more seconds, not {retry_for:g}.")
    from scorewire.cli.feeder import Feeder, FeedTarget
    from scorewire.cli.supplier import SupplierStream
    from scorewire.client import Client

    destination = FeedTarget(match_id or court or "", court is not None, supplier)
    feeder = Feeder(Client(url, token=token), destination, speed, retry_for)
    if "://" in file:
        with SupplierStream(file) as stream:
            feeder.run(stream)
        return
    with ItemReader(file) as reader:
        if reader.is_file:
            items = reader.all_items()
            feeder.run([items], len(items))
        else:
            feeder.run(reader)
