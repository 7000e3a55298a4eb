"""`scorewire source …`: a match's suppliers side by side, and choosing between them."""

from typing import Annotated

import typer

from scorewire.cli.asking import ask
from scorewire.cli.options import DEFAULT_URL, AsJson, KeyOption, MatchArgument, NoteOption, TokenOption, Url
from scorewire.cli.terminal import print_json, print_table
from scorewire.cli.words import summary
from scorewire.model import UNNAMED_SOURCE, Use, score_text

SourceArgument = Annotated[
    str, typer.Argument(metavar="SOURCE", help="Its name, as `source list` prints it.")
]


def list_(
    match_id: MatchArgument, as_json: AsJson = False, url: Url = DEFAULT_URL, token: TokenOption = None
) -> None:
    """List a match's sources, each with the score by its own items.

    Example:
      scorewire source list derby
    """
    sources = ask(url, token, lambda client: client.feed(match_id)).sources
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


def prefer(
    match_id: MatchArgument,
    source: SourceArgument,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Let a source win every lasting disagreement. The others still fill its gaps.

    Example:
      scorewire source prefer derby backup --note "Checked with the venue"
    """
    _put_to_use(match_id, source, Use.PREFER, why, key, url, token)


def mute(
    match_id: MatchArgument,
    source: SourceArgument,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Let a source's items count for nothing. They are still kept.

    Example:
      scorewire source mute derby main
    """
    _put_to_use(match_id, source, Use.MUTE, why, key, url, token)


def normal(
    match_id: MatchArgument,
    source: SourceArgument,
    why: NoteOption = None,
    key: KeyOption = None,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Take back a source's preference or muting.

    Example:
      scorewire source normal derby main
    """
    _put_to_use(match_id, source, Use.NORMAL, why, key, url, token)


def _put_to_use(
    match_id: str, source: str, use: Use, why: str | None, key: str | None, url: str, token: str | None
) -> None:
    match = ask(
        url, token, lambda client: client.use_source(match_id, source, use, note=why, idempotency_key=key)
    )
    print(summary(match))
