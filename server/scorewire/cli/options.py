"""Arguments and options that several commands take, and reading their values."""

import re
from typing import Annotated, TypedDict

import typer

from scorewire import limits
from scorewire.errors import BadRequest
from scorewire.model import Format, Score, Sport

DEFAULT_URL = "http://127.0.0.1:8000"


def one_of(name: str | None, choices: list[str]) -> str | None:
    if name is not None and name.lower() not in choices:
        raise typer.BadParameter(f"{name!r} is not {', '.join(choices[:-1])} or {choices[-1]}.")
    return name and name.lower()


def choice(flag: str, choices: list[str], meaning: str = "") -> object:
    """An option that takes one of these words, in any case."""
    return typer.Option(
        flag,
        metavar=flag.lstrip("-").upper(),
        callback=lambda value: one_of(value, choices),
        help=f"{', '.join(choices[:-1])} or {choices[-1]}. {meaning}".strip(),
    )


Url = Annotated[str, typer.Option("--url", envvar="SCOREWIRE_URL", metavar="URL", help="The server.")]
TokenOption = Annotated[
    str | None,
    typer.Option(
        "--token", envvar="SCOREWIRE_TOKEN", metavar="TOKEN", help="A token, if the server needs one."
    ),
]
ItemsFile = Annotated[str, typer.Argument(metavar="FILE", help="A file of items, or - for standard input.")]
MatchArgument = Annotated[str, typer.Argument(metavar="ID", help="The match.")]
SportOption = Annotated[str | None, choice("--sport", list(Sport))]
CourtOption = Annotated[
    str | None, typer.Option("--court", metavar="ID", help="The court that it is played on.")
]
FormatText = Annotated[
    str | None,
    typer.Option("--format", metavar="4x10", help="Periods and minutes. 2x25+10 adds an overtime's."),
]
Timezone = Annotated[
    str | None,
    typer.Option("--timezone", metavar="ZONE", help="Such as Europe/Oslo.  [default: this machine's]"),
]
NoteOption = Annotated[
    str | None, typer.Option("--note", metavar="TEXT", help="Why, for the match's history.")
]
KeyOption = Annotated[
    str | None,
    typer.Option(
        "--idempotency-key", metavar="KEY", help="Run again with the same key, it counts only once."
    ),
]
Amend = Annotated[bool, typer.Option("--amend", help="Correct a finished match, which stays finished.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]


class ChangeOptions(TypedDict):
    """The options of a command that changes a match, under the names that the client's calls give them."""

    note: NoteOption
    idempotency_key: KeyOption


_MINUTES = r"(\d{1,4})(?::([0-5]\d))?"


def read_total(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text) <= limits.SCORE):
        raise BadRequest(
            f"A score is the team's total, a whole number from 0 to {limits.SCORE}, not {text!r}."
        )
    return int(text)


def read_score(text: str | None) -> Score | None:
    """A score that is written as 4-3."""
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*(\d+)\s*[-:\u2013]\s*(\d+)\s*", text)):
        raise BadRequest(f"A score is written as 4-3, the home team first, not {text!r}.")
    return read_total(found[1]), read_total(found[2])


def read_format(text: str | None) -> Format | None:
    """A format that is written as 4x10 or 2x7:30, or as 2x25+10 with the length of an overtime."""
    if text is None:
        return None
    found = re.fullmatch(rf"(\d\d?) ?[xX\u00d7] ?{_MINUTES}(?: ?\+ ?{_MINUTES})?", text.strip())
    periods, seconds = (int(found[1]), _seconds(found[2], found[3])) if found else (0, 0)
    overtime = _seconds(found[4], found[5]) if found and found[4] else None
    lengths = [seconds] if overtime is None else [seconds, overtime]
    if not (1 <= periods <= limits.PERIODS and all(1 <= n <= limits.ELAPSED_SECONDS for n in lengths)):
        raise BadRequest(
            f"A format is up to {limits.PERIODS} periods and their minutes, as 4x10 or 2x7:30, or 2x25+10 "
            f"with those of an overtime, not {text!r}."
        )
    return Format(periods, seconds, overtime)


def read_match_time(text: str | None) -> tuple[int | None, int | None]:
    """The seconds elapsed and added, from minutes such as 67, 12:30 or 45+3."""
    if text is None:
        return None, None
    if not (found := re.fullmatch(rf"{_MINUTES}(?: ?\+ ?{_MINUTES})?['\u2032]?", text.strip())):
        raise BadRequest(f"A time is the minutes since the start, as 67, 12:30 or 45+3, not {text!r}.")
    return _seconds(found[1], found[2]), _seconds(found[3], found[4]) if found[3] else None


def _seconds(minutes: str, seconds: str | None) -> int:
    return 60 * int(minutes) + int(seconds or 0)
