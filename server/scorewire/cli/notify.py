"""`notify`: alerts, to chat, mail or a pager."""

from importlib.util import find_spec
from typing import Annotated

import typer

from scorewire.cli.options import DEFAULT_URL, TokenOption, Url
from scorewire.cli.terminal import note
from scorewire.errors import BadRequest


def notify(
    destination_urls: Annotated[
        list[str],
        typer.Argument(
            metavar="URL...", envvar="SCOREWIRE_NOTIFY", help="Apprise URLs, such as ntfy://TOPIC."
        ),
    ],
    gather: Annotated[
        float, typer.Option(min=0, max=600, metavar="SECONDS", help="Alerts this close make one message.")
    ] = 2,
    grace: Annotated[
        float, typer.Option(min=0, max=3600, metavar="SECONDS", help="Tell of a server that fails so long.")
    ] = 10,
    test: Annotated[bool, typer.Option("--test", help="Send a test message, and exit.")] = False,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Send alerts, and their clearing, to chat, mail or a pager.

    It runs until Ctrl-C, and also tells when the server itself is out of reach.

    Example: scorewire notify slack://TOKEN_A/TOKEN_B/TOKEN_C
    """
    if find_spec("apprise") is None:
        raise BadRequest('Notifications need the extra "notify": pip install ".[notify]".')

    import asyncio

    from scorewire.client import Client
    from scorewire.delivery.destination import destinations
    from scorewire.delivery.notifier import Notifier, send_trial

    async def run() -> None:
        targets = destinations(destination_urls, note)
        if test:
            await send_trial(targets)
        else:
            async with Client(url, token=token) as client:
                await Notifier(client, targets, grace, note).run(gather)

    asyncio.run(run())
