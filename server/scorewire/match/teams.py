"""Team names: which are allowed, and when two are the same."""

import re
import unicodedata

from scorewire import limits
from scorewire.errors import BadRequest
from scorewire.model import Match, Teams

UNNAMED: Teams = ("Team 1", "Team 2")
TBD = "TBD"
"""A name for no team yet, so it may stand on both sides, and in any number of live matches."""

# str.isprintable() is too strict: Persian needs its joiners, and England's flag its tag characters.
_UNPRINTABLE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
# These would turn round the score that is printed after the name.
_DIRECTION_OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


# Not the tag characters, which are all that tells England's flag from Scotland's.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\U000e0100-\U000e01ef]"
)
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201b\u02bb\u02bc\u2032`\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
)


def team_key(name: str) -> str:
    """A key that is equal for names that a reader takes for the same.

    They may differ in case, spacing, invisible marks, the shape of quotes and dashes, and Unicode form.
    """
    if not name.isascii():
        name = _INVISIBLE.sub("", name).translate(_LOOK_ALIKES)
        name = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    return " ".join(name.lower().replace("`", "'").split())


def teams_and_id(match: Match) -> str:
    """How an alert names another match."""
    return f"{' - '.join(match.teams)} ({match.id})"


def is_tbd(name: str) -> bool:
    return name.upper() == TBD


def checked_label(label: str, kind: str) -> str | None:
    """A group's, a round's or a competition's name without its outer spaces, or None if it is blank."""
    label = " ".join(label.split())
    if len(label) > limits.NAME_CHARACTERS:
        raise BadRequest(f"A {kind} has at most {limits.NAME_CHARACTERS} characters, not {len(label):,}.")
    _require_printable(label)
    return label or None


def checked_short_names(home: str, away: str) -> Teams:
    longest = limits.SHORT_NAME_CHARACTERS
    return _checked_name(home, longest), _checked_name(away, longest)


def checked_teams(home: str, away: str) -> Teams:
    """The names without their outer spaces, if they can be the teams of a match."""
    teams = _checked_name(home), _checked_name(away)
    if team_key(home) == team_key(away) and not is_tbd(teams[0]):
        raise BadRequest(f"{teams[0]} cannot play itself. Name two different teams.")
    return teams


def _checked_name(name: str, longest: int = limits.NAME_CHARACTERS) -> str:
    if not isinstance(name, str):
        raise BadRequest(f"A team's name is text, not {type(name).__name__}.")
    name = name.strip()
    if len(name) > longest:
        kind = "name" if longest == limits.NAME_CHARACTERS else "short name"
        raise BadRequest(f"A team's {kind} has at most {longest} characters, not {len(name):,}.")
    _require_printable(name)
    if all(unicodedata.category(character) in ("Cf", "Zs") for character in team_key(name)):
        raise BadRequest("A team's name cannot be blank. Name both teams.")
    return name


def _require_printable(name: str) -> None:
    for character in name:
        if (
            unicodedata.category(character) in _UNPRINTABLE_CATEGORIES
            or unicodedata.bidirectional(character) in _DIRECTION_OVERRIDES
        ):
            raise BadRequest(f"The name {name!r} holds the unprintable character {character!r}. Remove it.")
