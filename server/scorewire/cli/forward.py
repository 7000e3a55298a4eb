"""`forward`: all updates, as signed webhooks."""

import os
from pathlib import Path
from typing import Annotated

import typer

from scorewire.cli.options import DEFAULT_URL, TokenOption, Url
from scorewire.cli.terminal import note


def forward(
    receiver_url: Annotated[str, typer.Argument(metavar="URL", help="Where to post each update.")],
    position_file: Annotated[
        Path, typer.Option(metavar="FILE", help="Keeps the place. With a new file, it sends everything.")
    ],
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Post every match's updates to a URL, as Standard Webhooks.

    They go in order and at least once, signed with SCOREWIRE_WEBHOOK_SECRET. It runs until Ctrl-C, and waits
    for a receiver or a server that fails.

    Example: scorewire forward https://example.org/hooks/scores --position-file scores.position
    """
    import asyncio

    from scorewire.client import Client
    from scorewire.delivery.forwarder import Forwarder
    from scorewire.delivery.position import locked_position_file
    from scorewire.delivery.webhook import Receiver

    async def run() -> None:
        secret = os.environ.get("SCOREWIRE_WEBHOOK_SECRET", "")
        async with Receiver(receiver_url, secret, note) as receiver, Client(url, token=token) as client:
            with locked_position_file(position_file) as file:
                await Forwarder(client, receiver, file, note).run()

    asyncio.run(run())
