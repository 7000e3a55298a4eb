"""Team names: which are allowed, and when two are the same."""

import unicodedata

from scorewire import limits
from scorewire.errors import BadRequest
from scorewire.model import Teams

UNNAMED: Teams = ("Team 1", "Team 2")

# str.isprintable() is too strict: Persian needs its joiners, and England's flag its tag characters.
_UNPRINTABLE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
# These would turn round the score that is printed after the name.
_DIRECTION_OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def team_key(name: str) -> str:
    """Equal for names that differ only in case, outer spaces or Unicode composition."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name.strip()).casefold())


def checked_teams(home: str, away: str) -> Teams:
    """The names without their outer spaces, if they can be the teams of a match."""
    teams = _checked_name(home), _checked_name(away)
    if team_key(home) == team_key(away):
        raise BadRequest(f"{teams[0]} cannot play itself. Name two different teams.")
    return teams


def _checked_name(name: str) -> str:
    if not isinstance(name, str):
        raise BadRequest(f"A team's name is text, not {type(name).__name__}.")
    name = name.strip()
    if len(name) > limits.NAME_CHARACTERS:
        raise BadRequest(f"A team's name has at most {limits.NAME_CHARACTERS} characters, not {len(name):,}.")
    for character in name:
        if (
            unicodedata.category(character) in _UNPRINTABLE_CATEGORIES
            or unicodedata.bidirectional(character) in _DIRECTION_OVERRIDES
        ):
            raise BadRequest(f"The name {name!r} holds the unprintable character {character!r}. Remove it.")
    if all(unicodedata.category(character) in ("Cf", "Zs") for character in name):
        raise BadRequest("A team's name cannot be blank. Name both teams.")
    return name
