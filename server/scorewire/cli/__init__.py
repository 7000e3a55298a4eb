"""The `scorewire` command. Each command imports its heavy parts when it runs, so that the rest start fast."""

import io
import os
import sys

import typer

from scorewire.cli.catalogue import asks_for_a_list, program
from scorewire.cli.refusals import reworded
from scorewire.cli.terminal import note
from scorewire.errors import BadRequest, Forbidden, ScorewireError, TooLarge, Unauthorized, Unavailable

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
        code = _run(sys.argv[1:])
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
    group = program(arguments)
    if asks_for_a_list(arguments):
        arguments = [*arguments, "--help"]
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
        note(f"scorewire: {reworded(error)}")
        return EXIT_CODES.get(type(error), REFUSED)
    return 0
