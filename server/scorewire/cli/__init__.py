"""The `scorewire` command. Each command imports its heavy parts when it runs, so that the rest start fast."""

import sys

import typer

from scorewire.cli.serve import serve
from scorewire.cli.store import export, import_
from scorewire.errors import BadRequest, Forbidden, ScorewireError, Unauthorized, Unavailable

EXIT_CODES = {BadRequest: 2, Unavailable: 3, Unauthorized: 4, Forbidden: 4}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(serve)
app.command()(export)
app.command("import")(import_)


def main() -> None:
    try:
        app(prog_name="scorewire")
    except ScorewireError as error:
        print(f"scorewire: {error}", file=sys.stderr)
        sys.exit(EXIT_CODES.get(type(error), 1))
