"""`replay`: play a recording to a server."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from scorewire.cli.options import DEFAULT_URL, TokenOption, Url
from scorewire.cli.terminal import note, plain, progress_bar
from scorewire.cli.words import summary
from scorewire.errors import ScorewireError
from scorewire.model import Match

if TYPE_CHECKING:
    from scorewire.client import Replay


def replay(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A recording, or - for standard input.")],
    match_id: Annotated[str, typer.Option("--match", metavar="ID", help="The new match.")],
    speed: Annotated[
        float, typer.Option(metavar="X", help="So many times its own pace. inf does not wait.")
    ] = 1,
    teams: Annotated[
        tuple[str, str] | None, typer.Option(metavar="HOME AWAY", help="Other names for its teams.")
    ] = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Play a recorded match again, with its timing.

    The console downloads a match's recording. A replay counts in no result or table.

    Example:
      scorewire replay final-recording.jsonl --match again --speed 20
    """
    import asyncio

    from scorewire.client import Client

    recording = sys.stdin.buffer.read() if file == "-" else file

    async def play() -> Match:
        async with Client(url, token=token) as client:
            return await _play(client.load_replay(match_id, recording, teams=teams), speed)

    print(summary(asyncio.run(play())))


async def _play(replay: "Replay", speed: float) -> Match:
    """Play a replay with a progress bar, and through any outage once the server has been reached."""
    import asyncio

    from scorewire.client.backoff import SERVER_BACKOFF, is_outage

    progress, total = progress_bar(), replay.left
    bar = progress.add_task("Starting", total=total)

    def show(_: object) -> None:
        description = plain(summary(replay.match)) if replay.match else None
        progress.update(bar, completed=total - replay.left, description=description)

    with progress:
        left_at_outage, pauses = total, iter(SERVER_BACKOFF)
        while True:
            try:
                return await replay.play(speed, on_input=show)
            except ScorewireError as error:
                if replay.left == total or not is_outage(error, was_reached=True):
                    raise
                if replay.left != left_at_outage:
                    left_at_outage, pauses = replay.left, iter(SERVER_BACKOFF)
                    note(f"{error} Waiting for it.")
                await asyncio.sleep(next(pauses))
