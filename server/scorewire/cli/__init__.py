"""The `scorewire` command. Each command imports its heavy parts when it runs, so that the rest start fast."""

import inspect
import io
import os
import re
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from scorewire.cli.board import board, finish, start, update
from scorewire.cli.clean import clean
from scorewire.cli.feed import feed
from scorewire.cli.items import decode, simulate
from scorewire.cli.serve import serve
from scorewire.cli.store import export, import_
from scorewire.cli.terminal import note
from scorewire.cli.watch import watch
from scorewire.errors import BadRequest, Forbidden, ScorewireError, TooLarge, Unauthorized, Unavailable

COMMANDS: list[Callable[..., None]] = [
    *(serve, feed, watch),
    *(start, update, finish, board),
    *(decode, clean, simulate),
    *(export, import_),
]

REFUSED, BAD_INPUT, UNAVAILABLE, NOT_ALLOWED = 1, 2, 3, 4
INTERRUPTED, PIPE_CLOSED = 130, 141  # As a shell reports SIGINT and SIGPIPE.
EXIT_CODES = {
    BadRequest: BAD_INPUT,
    TooLarge: BAD_INPUT,
    Unavailable: UNAVAILABLE,
    Unauthorized: NOT_ALLOWED,
    Forbidden: NOT_ALLOWED,
}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code = _run(sys.argv[1:] or ["--help"])
        print(end="", flush=True)
    except KeyboardInterrupt:
        code = INTERRUPTED
    except OSError as error:
        code = PIPE_CLOSED if isinstance(error, BrokenPipeError) else REFUSED
        if code != PIPE_CLOSED:
            note(f"scorewire: {error}")
        # Or Python would try the same write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(code)


def _run(arguments: list[str]) -> int:
    group = typer.main.get_command(_application())
    for command in getattr(group, "commands", {}).values():
        command.params.extend(group.params)  # --version
    try:
        # Not typer's own main(), whose errors take several lines, and whose closed pipe is exit code 1.
        with group.make_context("scorewire", arguments) as context:
            group.invoke(context)
    except typer.Exit as end:
        return end.exit_code
    except typer.TyperException as error:
        command_path = getattr(getattr(error, "ctx", None), "command_path", "scorewire")
        note(f"scorewire: {error.format_message()} (See {command_path} --help.)")
        return error.exit_code
    except ScorewireError as error:
        note(f"scorewire: {error}")
        return EXIT_CODES.get(type(error), REFUSED)
    return 0


def _application() -> typer.Typer:
    # Plain help, because rich's would take longer to load than all the rest.
    app = typer.Typer(
        add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback(help=_help(_scorewire))(_scorewire)
    for command in COMMANDS:
        # A negative score must reach `update`, to be refused as a score and not as an unknown option.
        settings = {"ignore_unknown_options": command is update}
        app.command(command.__name__.rstrip("_"), help=_help(command), context_settings=settings)(command)
    return app


def _help(command: Callable[..., None]) -> str:
    """Its docstring, with the mark that keeps an example's lines from being run together."""
    return re.sub(r"\n\n(?=Example| )", "\n\n\b\n", inspect.getdoc(command) or "")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"scorewire {version('scorewire')}")
        raise typer.Exit


def _scorewire(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            help="Show the version and exit.",
            callback=_print_version,
            is_eager=True,
            expose_value=False,
        ),
    ] = False,
) -> None:
    """A live scoreboard that repairs a faulty feed and pushes it over WebSocket.

    Example:
      scorewire serve --demo
    """
