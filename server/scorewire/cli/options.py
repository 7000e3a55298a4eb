"""Arguments and options that several commands take."""

from typing import Annotated

import typer

DEFAULT_URL = "http://127.0.0.1:8000"

Url = Annotated[str, typer.Option("--url", envvar="SCOREWIRE_URL", metavar="URL", help="The server.")]
Token = Annotated[
    str | None,
    typer.Option(
        "--token", envvar="SCOREWIRE_TOKEN", metavar="TOKEN", help="The server's token, if it has one."
    ),
]
ItemsFile = Annotated[str, typer.Argument(metavar="FILE", help="A file of items, or - for standard input.")]
