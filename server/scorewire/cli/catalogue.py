"""Every command, under the heading that `--help` gives it."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from scorewire.cli import alerts, board, competitions, corrections, day, lookup, match, sources, tokens
from scorewire.cli.clean import clean
from scorewire.cli.feed import feed
from scorewire.cli.fixtures import fixtures
from scorewire.cli.forward import forward
from scorewire.cli.items import decode, simulate
from scorewire.cli.notify import notify
from scorewire.cli.replay import replay
from scorewire.cli.report import report, results
from scorewire.cli.serve import serve
from scorewire.cli.store import export, import_
from scorewire.cli.watch import watch

CommandFunction = Callable[..., None]


@dataclass(frozen=True)
class Family:
    """Commands that share their first word."""

    name: str
    help: str
    commands: list[CommandFunction]


MATCH = Family(
    "match",
    "List, show, edit, move, confirm or delete matches.",
    [
        *(lookup.list_, lookup.show, lookup.history),
        *(match.schedule, match.edit, match.clock),
        *(match.reopen, match.confirm, match.unconfirm, corrections.split, day.move, match.delete),
    ],
)
COURT = Family("court", "List the courts, and delay the rest of one's day.", [day.list_, day.delay])
COMPETITION = Family(
    "competition",
    "Print a competition's tables, or change its rules.",
    [competitions.list_, competitions.table, competitions.edit, competitions.questions, competitions.order],
)
PLAY = Family(
    "play",
    "Add, change or strike one play, or undo that.",
    [corrections.add, corrections.change, corrections.strike, corrections.undo],
)
ALERT = Family("alert", "List and acknowledge alerts.", [alerts.list_, alerts.ack])
SOURCE = Family(
    "source",
    "List a match's suppliers, and prefer or mute one.",
    [sources.list_, sources.prefer, sources.mute, sources.normal],
)
TOKEN = Family("token", "Make, list and revoke named tokens.", [tokens.add, tokens.list_, tokens.revoke])

SECTIONS: dict[str, list[CommandFunction | Family]] = {
    "Commands": [serve, feed, replay, watch],
    "Running a match day": [
        board.start,
        board.update,
        board.finish,
        board.board,
        PLAY,
        fixtures,
        MATCH,
        COURT,
        COMPETITION,
        results,
    ],
    "Operating": [ALERT, SOURCE, notify, report, TOKEN, forward, export, import_],
    "Without a server": [decode, clean, simulate],
}


def name_of(entry: CommandFunction | Family) -> str:
    return entry.name if isinstance(entry, Family) else entry.__name__.rstrip("_")


ENTRIES = {name_of(entry): entry for section in SECTIONS.values() for entry in section}


def asks_for_a_list(arguments: list[str]) -> bool:
    """Whether the arguments name no command: there are none, or only a word such as `match`."""
    return not arguments or (len(arguments) == 1 and isinstance(ENTRIES.get(arguments[0]), Family))


def program(arguments: list[str]) -> TyperGroup:
    """Typer takes milliseconds over each command, so only the one that is called for is set up."""
    app = _application(cls=_SectionedGroup)
    app.callback(help=_help(_scorewire))(_scorewire)
    called = ENTRIES.get(arguments[0]) if arguments else None
    for entry in [called] if called else ENTRIES.values():
        if isinstance(entry, Family):
            app.add_typer(family := _application(help=entry.help), name=entry.name)
            for command in entry.commands if called else []:
                _register(family, command)
        else:
            _register(app, entry)
    group = typer.main.get_command(app)
    assert isinstance(group, TyperGroup)
    for first_word in group.commands.values():
        for taker in [first_word, *getattr(first_word, "commands", {}).values()]:
            taker.params.extend(group.params)  # --version
    return group


class _SectionedGroup(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, ENTRIES))
        for heading, entries in SECTIONS.items():
            with formatter.section(heading):
                names = map(name_of, entries)
                formatter.write_dl([(n.ljust(width), self.commands[n].get_short_help_str(70)) for n in names])


def _application(**settings: Any) -> typer.Typer:
    # Plain help, because rich's would take longer to load than all the rest.
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        **settings,
    )


def _register(app: typer.Typer, command: CommandFunction) -> None:
    # A negative score must reach `update`, to be refused as a score and not as an unknown option.
    settings = {"ignore_unknown_options": command is board.update}
    app.command(name_of(command), help=_help(command), context_settings=settings)(command)


def _help(command: CommandFunction) -> str:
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
