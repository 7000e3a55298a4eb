"""What a list's names stand for: byes, teams that are not known yet, places, groups and knock-out rounds."""

import re
import unicodedata
from collections.abc import Mapping, Set

from scorewire.match.places import MatchPlace, group_key, read_place
from scorewire.match.teams import is_tbd


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


BYE = pattern(r"\W*bye(?: ?\d+| week| round)?\W*|[-\u2013\u2014]*")
UNKNOWN = pattern(r"t\.?b\.?[acd]\.?|to be (?:announced|advised|confirmed|decided|determined)|n/a|\?+")
_GROUP = pattern(r"(?:group|pool) (?!stage|phase|round|play|match|game)\w+")
_KNOCKOUT = pattern(
    r"\b(?:(?:semi|quarter)-? ?)?finals?\b|\b(?:semi|quarter)s?\b|\b(?:round of|last) \d|\bplay-? ?offs?\b"
    r"|\b(?:third|\d+(?:st|nd|rd|th))[- ]place|\bknock-? ?out|\belimina"
    r"|\b(?:bronze|gold) (?:medal|match|game)"
    r"|^(?:[qs]f ?\d?|f|r(?:16|32|64)|1/\d+|bronze)$"
)
_ROUND_ROBIN = pattern(r"\bfinal (?:round|group|pool)\b|\bround.robin\b")

_WORDS = {"winner": 1, "first": 1, "runner": 2, "second": 2, "third": 3, "fourth": 4}
_RANK = r"(?P<rank>winners?|runners?[- ]?up|first|second|third|fourth|\d\d?(?:st|nd|rd|th|\.))(?: place[d]?)?"
_OF = r"(?: of| in| from| ?[-:,])?"
_IN_TABLE = [
    pattern(rf"{_RANK}{_OF} (?:(?:group|pool|grp\.?) )?(?P<group>.+)"),
    pattern(rf"(?:group|pool) (?P<group>.+?)(?: ?[-:,])? {_RANK}"),
    pattern(r"(?:group|pool) (?P<group>.+?) ?#(?P<rank>\d)"),
    pattern(r"(?P<rank>[1-9]) ?(?P<group>[A-Z])"),
    pattern(r"(?P<group>[A-Z])(?P<rank>[1-9])"),
]
_OUTCOME = r"(?P<outcome>winners?|losers?|runners?[- ]?up)"
_MATCH = r"(?:(?:match|game|m|g)\.? ?)?(?:no\.? ?|#)?"
_OF_MATCH = [
    pattern(rf"{_OUTCOME}{_OF} {_MATCH}(?P<match>\d+)"),
    pattern(rf"(?P<outcome>w|l|ru)[-. ]?{_MATCH}(?P<match>\d+)"),
    pattern(rf"{_MATCH}(?P<match>\d+) {_OUTCOME}"),
    pattern(rf"{_OUTCOME}{_OF} (?:match |game )?(?P<match>.+)"),
    pattern(rf"(?P<match>.+) {_OUTCOME}"),
    pattern(r"(?P<outcome>w|l)[-. ]?(?P<match>[qs]f ?\d)"),
]
_STAND_IN = pattern(
    r"(?:winners?|losers?|runners?[- ]?up|best (?:third|3rd))\b.*"
    r"|(?:\d\d?(?:st|nd|rd|th)|third)\b.*\b(?:group|pool).*"
    r"|(?:group|pool) .* (?:winners?|runners?[- ]?up)|(?:winner|loser|w|l)\d+"
    r"|3 ?[A-Z](?:/[A-Z])+|3(?-i:[A-L]{3,6})"
)
_UNACCENTED = str.maketrans({"\u00f8": "o", "\u00e6": "ae", "\u0142": "l", "\u0111": "d", "\u0131": "i"})


def id_words(text: str) -> list[str]:
    """The words of a name, in the letters that an id may have. Those of other alphabets stay as they are."""
    parts = unicodedata.normalize("NFKD", text.casefold().translate(_UNACCENTED))
    return re.findall(r"[\w-]+", "".join(part for part in parts if not unicodedata.combining(part)))


def is_knockout(round_: str) -> bool:
    return bool(_KNOCKOUT.search(round_)) and not _ROUND_ROBIN.search(round_)


def group_and_round(group: str, round_: str, stage: str) -> tuple[str, str]:
    """A row's group and round. Lists put "Group A" and "Final" in any of these three columns."""
    if is_knockout(stage) and not is_knockout(round_):
        round_ = stage
    if is_knockout(group) and not _GROUP.search(group) and not round_:
        group, round_ = "", group
    elif group == round_ and is_knockout(group):
        group = ""
    elif not group and _GROUP.fullmatch(stage):
        group = stage
    elif not group and _GROUP.fullmatch(round_):
        group, round_ = round_, ""
    return group, round_ or ("" if stage == group else stage)


def is_stand_in(name: str) -> bool:
    """Whether a name is plainly waiting for a team's, in a competition or not."""
    return is_tbd(name) or bool(_STAND_IN.fullmatch(name)) or read_place(name) is not None


def match_key(label: str) -> str:
    """A key that is equal for "49" and "049", and for "SF1", "Semi 1" and "Semi-final 1"."""
    short = re.sub(r"\b(q)uarter(?:.?final)?|\b(s)emi(?:.?final)?", r"\1\2f", label.lower())
    return re.sub(r"[\W_]", "", short).lstrip("0")


def spell_place(name: str, groups: Set[str], matches: Mapping[str, str]) -> str:
    """A place in the server's words, or else the name as it is.

    `groups` are `group_key`s, and `matches` has a number or an id for each `match_key`. Only a place that
    refers to one of them is taken for one, since "1A" and "W49" may be teams.
    """
    for spelling in _IN_TABLE:
        found = spelling.fullmatch(name)
        # "Winner 1" is of match 1, also where the groups have numbers.
        is_bare_number = found and found["group"].isdigit() and not re.search("(?i)group|pool|grp", name)
        if found and group_key(found["group"]) in groups and not is_bare_number:
            word = "Pool" if "pool " in name.lower() else "Group"
            group = found["group"].upper() if len(found["group"]) == 1 else found["group"]
            return f"{_rank(found['rank'])} {word} {group}"
    for spelling in _OF_MATCH:
        if (found := spelling.fullmatch(name)) and (match := matches.get(match_key(found["match"]))):
            return f"{'Winner' if found['outcome'][0] in 'Ww' else 'Loser'} {match}"
    if not groups and (found := re.fullmatch(r"(\d\d?(?:st|nd|rd|th)) place[d]?", name, re.IGNORECASE)):
        return found[1].lower()
    return name


def is_decidable(name: str, groups: Set[str], matches: Mapping[str, str]) -> bool:
    """Whether a name is a place that results will fill."""
    if (place := read_place(name)) is None:
        return False
    if isinstance(place, MatchPlace):
        return match_key(place.match) in matches
    return place.group is None or group_key(place.group) in groups


def _rank(text: str) -> str:
    digits = re.sub(r"\D", "", text)
    position = (
        int(digits) if digits else next(n for word, n in _WORDS.items() if text.lower().startswith(word))
    )
    suffix = "th" if 10 < position < 14 else {1: "st", 2: "nd", 3: "rd"}.get(position % 10, "th")
    return {1: "Winner", 2: "Runner-up"}.get(position, f"{position}{suffix}")
