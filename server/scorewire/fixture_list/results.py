"""What a row says has become of its match: a score, a shoot-out, or words such as "Postponed"."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from scorewire import limits
from scorewire.errors import BadRequest
from scorewire.fixture_list.names import pattern
from scorewire.model import Ending, Score, score_text

_POSTPONED = pattern(r"\b(?:postponed?|ppd?|pstp?|p ?- ?p)\b")
_ENDINGS = {
    Ending.CANCELLED: pattern(r"\b(?:cancell?ed|canc|called off|void|c ?- ?c)\b"),
    Ending.ABANDONED: pattern(r"\b(?:abandoned|abd|a ?- ?a)\b"),
    Ending.FORFEIT: pattern(r"\b(?:forfeit(?:ed)?|walk-?over|w/o|w\.o|awarded|awd)\b"),
}
_NOT_STARTED = pattern(r"upcoming|scheduled|pending|timed|not started|not played")
_LIVE = pattern(r"live|in.?(?:progress|play)|half.?time|ht|paused")
_PLAYED = pattern(r"final|finished|played|completed?|full.?time|ft|aet")
_NO_SCORE = pattern(r"[-\u2013\u2014:?_ ]*|vs?\.?|tb[acd]|n/?a|nan|null|p")
_PAIR = pattern(r"(\d+) ?[-:\u2010-\u2014\u2212] ?(\d+)")
_TIME_OF_DAY = pattern(r"\d\d?:\d\d")
_SHOOTOUT_IN_BRACKETS = pattern(
    r"\((\d+)\) ?(\d+\D{1,3}\d+) ?\((\d+)\)|(\d+) ?\((\d+)\)\D{1,3}(\d+) ?\((\d+)\)"
)
_PENALTIES = pattern(r"(?:on |after )?(?:penalties|pens?|pso|pks?|p)\b\.?")
_EXTRA_TIME = r"\b(?:a\.?e\.?t|\d?ot|et|after extra time)\b"
_EXTRA_TIME_IN_BRACKETS = pattern(rf"\((?=[^)]*\d)[^)]*{_EXTRA_TIME}")
_FILLER = pattern(rf"{_EXTRA_TIME}|\b(?:ft|ht|final)\b|[\W_]")


class ListedResult(NamedTuple):
    score: Score | None = None
    shootout: Score | None = None
    ending: Ending | None = None

    def __str__(self) -> str:
        shootout = self.shootout and f"({score_text(self.shootout)} on penalties)"
        return " ".join(filter(None, (self.score and score_text(self.score), shootout, self.ending)))

    def swapped(self) -> "ListedResult":
        """The result as the other team has it."""
        return ListedResult(
            self.score and self.score[::-1], self.shootout and self.shootout[::-1], self.ending
        )


def is_state(text: str) -> bool:
    """Whether a cell says "Postponed", "Cancelled" or the like in place of a time or a score."""
    return any(words.fullmatch(text.rstrip(".")) for words in (_POSTPONED, *_ENDINGS.values()))


def is_known_status(status: str) -> bool:
    is_plain = any(words.fullmatch(status) for words in (_NO_SCORE, _NOT_STARTED, _LIVE, _PLAYED))
    return is_plain or any(words.search(status) for words in (_POSTPONED, *_ENDINGS.values()))


def is_postponed(cells: Mapping[str, str]) -> bool:
    return _says(cells, _POSTPONED)


def read_result(cells: Mapping[str, str], knockout: bool, away_first: bool = False) -> ListedResult | None:
    """A row's result, or None for a match that is still to be played.

    `away_first` says that the away team's column stands before the home team's.
    """
    if _LIVE.fullmatch(status := cells.get("status", "")):
        return None
    score, shootout = _sides(cells, "score"), _sides(cells, "shoot-out")
    text, written = _said(cells, "result"), ListedResult()
    # Beside the two teams' scores, a column Result often has only a letter.
    if _PAIR.match(text) if score else text:
        written = _written(text, knockout)
    if score and written.score:
        if sorted(written.score) != sorted(score):
            raise BadRequest(f"It has two results, {score_text(score)} and {written}. Keep one.")
        written = written._replace(score=None)
    # A column ET may also be a time of day on America's east coast.
    extra_time = cells.get("extra time", "")
    if (score or written.score) and _PAIR.fullmatch(extra_time) and not _TIME_OF_DAY.match(extra_time):
        score, written = None, written._replace(score=_pairs(extra_time)[0])
    if not shootout and (pairs := _pairs(cells.get("shoot-out", ""))):
        written = written._replace(shootout=pairs[0])
    if away_first and written != written.swapped():
        raise BadRequest(
            f"The away team's column comes first, so {written} can be read either way. "
            "Give each team's score its own column, or put the home team first."
        )
    score, shootout = score or written.score, shootout or written.shootout
    if score == (0, 0) and (is_postponed(cells) or _NOT_STARTED.fullmatch(status)):
        return None
    # Some exports write 0 for the penalties of every match.
    shootout = None if shootout == (0, 0) else shootout
    if shootout and (score is None or score[0] != score[1]):
        raise BadRequest("It has a shoot-out, but no level score. Give the score from before the shoot-out.")
    ending = next((ending for ending, words in _ENDINGS.items() if _says(cells, words)), written.ending)
    return ListedResult(score, shootout, ending) if score or ending else None


def _says(cells: Mapping[str, str], words: re.Pattern[str]) -> bool:
    """Whether the status has these words, as "Postponed (rain)" does, or they replace a time or a score."""
    texts = [cells.get(column, "") for column in ("date", "time", "result", "home score", "away score")]
    texts.append(f"{cells.get('home score')}-{cells.get('away score')}")
    return bool(words.search(cells.get("status", ""))) or any(words.fullmatch(t.rstrip(".")) for t in texts)


def _said(cells: Mapping[str, str], column: str) -> str:
    text = cells.get(column, "")
    return "" if _NO_SCORE.fullmatch(text) or is_state(text) else text


def _sides(cells: Mapping[str, str], kind: str) -> Score | None:
    home, away = _said(cells, f"home {kind}"), _said(cells, f"away {kind}")
    if bool(home) != bool(away):
        raise BadRequest(f"It has only one team's {kind}. Give both, or neither.")
    return (_total(home), _total(away)) if home else None


def _total(text: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,9})(?:[.,]0+)?", text)) or int(found[1]) > limits.SCORE:
        raise BadRequest(f"The score {text[:40]!r} is not a whole number from 0 to {limits.SCORE}.")
    return int(found[1])


def _pairs(text: str) -> list[Score]:
    return [(_total(home), _total(away)) for home, away in _PAIR.findall(text)]


def _written(text: str, knockout: bool) -> ListedResult:
    """Such as `2-1`, `2:1 (0:1)` with the half-time score, `1-1 aet (4-3 pens)` or `(4) 1-1 (3)`."""
    if found := _SHOOTOUT_IN_BRACKETS.fullmatch(text):
        text = found.expand(r"\2 \1-\3 pens" if found[1] else r"\4-\6 \5-\7 pens")
    pairs, (before, *after) = _pairs(text), _PENALTIES.split(text)
    words = " ".join(_FILLER.sub(" ", _PAIR.sub(" ", " ".join([before, *after]))).split())
    ending = next((ending for ending, said in _ENDINGS.items() if said.fullmatch(words)), None)
    if not pairs or (words and not ending) or (after and len(pairs) == 1):
        # A spreadsheet takes 4-1 for a date, and 4:1 for a time.
        spoilt = re.fullmatch(r"\d+([-/:.])\d+\1\d+.*|\d\d?[- ][A-Za-z]{3}|[A-Za-z]{3}[- ]\d\d?|\d{5}", text)
        advice = " A spreadsheet has made a date or a time of it: format that column as text." * bool(spoilt)
        raise BadRequest(f"The result {text[:40]!r} is not a score such as 2-1 or 1-1 (4-3 pens).{advice}")
    if after:
        # The shoot-out stands beside the word, and is never level. The other scores only ever rose.
        beside = [*_pairs(after[0])[:1], *_pairs(before)[-1:]]
        shootout = next((pair for pair in beside if pair[0] != pair[1]), beside[0])
        pairs.remove(shootout)
        return ListedResult(max(pairs, key=sum), shootout, ending)
    if _EXTRA_TIME_IN_BRACKETS.search(text):
        return ListedResult(max(pairs, key=sum), None, ending)
    score, other = pairs[0], pairs[:2][-1]
    if score[0] == score[1] and other[0] != other[1] and "ht" not in text.lower():
        if max(other) > score[0]:
            return ListedResult(score, other, ending)
        if knockout:
            raise BadRequest(
                f"In {text[:40]!r}, the second score may be half-time's or a shoot-out's. Add HT or pens."
            )
    return ListedResult(score, None, ending)
