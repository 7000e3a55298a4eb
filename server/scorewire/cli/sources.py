"""`scorewire source …`: a match's suppliers side by side, and choosing between them."""

from typing import TYPE_CHECKING, Annotated, Unpack

import typer

from scorewire.cli.asking import calls_server
from scorewire.cli.options import AsJson, ChangeOptions, MatchArgument
from scorewire.cli.terminal import print_json, print_table
from scorewire.cli.words import summary
from scorewire.model import UNNAMED_SOURCE, Use, score_text

if TYPE_CHECKING:
    from scorewire.client import Client

SourceArgument = Annotated[
    str, typer.Argument(metavar="SOURCE", help="Its name, as `source list` prints it.")
]


@calls_server
async def list_(client: "Client", match_id: MatchArgument, as_json: AsJson = False) -> None:
    """List a match's sources, each with the score by its own items.

    Example:
      scorewire source list derby
    """
    sources = (await client.feed(match_id)).sources
    if as_json:
        print_json({"sources": sources})
        return
    rows = (
        [
            s.source or UNNAMED_SOURCE,
            score_text(s.score),
            s.use,
            f"{s.items:,}",
            f"{s.faulty:.0%}",
            f"{s.idle:.0f} s",
        ]
        for s in sources
    )
    print_table(["Source", "Score", "Use", "Items", "Faulty", "Idle"], rows, "No source has sent it an item.")


@calls_server
async def prefer(
    client: "Client", match_id: MatchArgument, source: SourceArgument, **common: Unpack[ChangeOptions]
) -> None:
    """Let a source win every lasting disagreement. The others still fill its gaps.

    Example:
      scorewire source prefer derby backup --note "Checked with the venue"
    """
    print(summary(await client.use_source(match_id, source, Use.PREFER, **common)))


@calls_server
async def mute(
    client: "Client", match_id: MatchArgument, source: SourceArgument, **common: Unpack[ChangeOptions]
) -> None:
    """Let a source's items count for nothing. They are still kept.

    Example:
      scorewire source mute derby main
    """
    print(summary(await client.use_source(match_id, source, Use.MUTE, **common)))


@calls_server
async def normal(
    client: "Client", match_id: MatchArgument, source: SourceArgument, **common: Unpack[ChangeOptions]
) -> None:
    """Take back a source's preference or muting.

    Example:
      scorewire source normal derby main
    """
    print(summary(await client.use_source(match_id, source, Use.NORMAL, **common)))
