"""`watch`: follow a match or the board."""

from typing import Annotated

import typer

from scorewire.cli.options import DEFAULT_URL, TokenOption, Url


def watch(
    match_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A match, which need not have started.")
    ] = None,
    court: Annotated[
        str | None, typer.Option(metavar="ID", help="Or whichever match is on this court.")
    ] = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Show a match, a court or the whole board, live.

    Runs until Ctrl-C, and reconnects by itself. Into a pipe it prints each message as a line of JSON.

    Examples:
      scorewire watch
      scorewire watch final | jq -c .match.score
    """
    if match_id is not None and court is not None:
        raise typer.BadParameter("Give a match or --court, not both.")
    import asyncio

    from scorewire.cli.watcher import follow

    asyncio.run(follow(url, token, match_id, court))
