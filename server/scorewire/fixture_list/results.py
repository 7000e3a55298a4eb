"""What a row says has become of its match: a score, a shoot-out, or words such as "Postponed"."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from scorewire import limits
from scorewire.errors import BadRequest
from scorewire.model import Ending, Score

POSTPONED = re.compile(r"postponed?|ppd?|pstp?|p ?- ?p", re.IGNORECASE)
_ENDINGS = {
    Ending.CANCELLED: re.compile(r"cancell?ed|canc|called off|void|c ?- ?c", re.IGNORECASE),
    Ending.ABANDONED: re.compile(r"abandoned|abd|a ?- ?a", re.IGNORECASE),
    Ending.FORFEIT: re.compile(r"forfeit(?:ed)?|walk-?over|w/o|w\.o|awarded|awd", re.IGNORECASE),
}
_NOT_STARTED = re.compile(r"upcoming|scheduled|timed|not started|not played", re.IGNORECASE)
_LIVE = re.compile(r"live|in.?(?:progress|play)|half.?time|ht|paused", re.IGNORECASE)
_NO_SCORE = re.compile(r"[-\u2013\u2014:?_ ]*|vs?\.?|tb[acd]|n/?a|nan|null|p", re.IGNORECASE)
_PAIR = re.compile(r"(\d+) ?[-:\u2010-\u2014\u2212] ?(\d+)")
_AROUND = re.compile(r"\((\d+)\) ?(\d+\D{1,3}\d+) ?\((\d+)\)|(\d+) ?\((\d+)\)\D{1,3}(\d+) ?\((\d+)\)")
_PENALTIES = re.compile(r"(?:on |after )?(?:penalties|pens?|pso|pks?|p)\b\.?", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:a\.?e\.?t|\d?ot|et|ft|ht|final|after extra time)\b|[\W_]", re.IGNORECASE)


class ListedResult(NamedTuple):
    score: Score | None = None
    shootout: Score | None = None
    ending: Ending | None = None


def is_state(text: str) -> bool:
    """Whether a cell says "Postponed", "Cancelled" or the like in place of a time or a score."""
    return any(words.fullmatch(text.rstrip(".")) for words in (POSTPONED, *_ENDINGS.values()))


def is_postponed(cells: Mapping[str, str]) -> bool:
    return any(map(POSTPONED.fullmatch, _states(cells)))


def read_result(cells: Mapping[str, str], knockout: bool) -> ListedResult | None:
    """A row's result, or None for a match that is still to be played."""
    if _LIVE.fullmatch(status := cells.get("status", "")):
        return None
    result = ListedResult(_sides(cells, "score"))
    if result.score is None and (text := _said(cells, "result")):
        result = _written(text, knockout)
        # With a colon, a column ET would be a time of day on America's east coast.
        if re.fullmatch(r"\d+ ?[-\u2013] ?\d+", text := cells.get("extra time", "")):
            result = _written(text, knockout)
    if result.score == (0, 0) and (is_postponed(cells) or _NOT_STARTED.fullmatch(status)):
        return None
    shootout = _sides(cells, "shoot-out") or result.shootout
    if shootout is None and (text := _said(cells, "shoot-out", _PAIR)):
        shootout = _written(text, knockout).score
    ending = next((e for e, words in _ENDINGS.items() if any(map(words.fullmatch, _states(cells)))), None)
    # Some exports write 0 for the penalties of every match.
    result = ListedResult(result.score, None if shootout == (0, 0) else shootout, ending or result.ending)
    if result.shootout and result.score is None:
        raise BadRequest("It has a shoot-out, but no score.")
    return result if any(result) else None


def _states(cells: Mapping[str, str]) -> list[str]:
    columns = "status", "date", "time", "result", "home score", "away score"
    both_scores = f"{cells.get('home score')}-{cells.get('away score')}"
    return [both_scores, *(cells[column].rstrip(".") for column in columns if cells.get(column))]


def _said(cells: Mapping[str, str], column: str, needs: re.Pattern[str] | None = None) -> str:
    text = cells.get(column, "")
    return "" if _NO_SCORE.fullmatch(text) or is_state(text) or (needs and not needs.search(text)) else text


def _sides(cells: Mapping[str, str], kind: str) -> Score | None:
    home, away = _said(cells, f"home {kind}"), _said(cells, f"away {kind}")
    if bool(home) != bool(away):
        raise BadRequest(f"It has only one team's {kind}. Give both, or neither.")
    return (_total(home), _total(away)) if home else None


def _total(text: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,9})(?:[.,]0+)?", text)) or int(found[1]) > limits.SCORE:
        raise BadRequest(f"The score {text[:40]!r} is not a whole number from 0 to {limits.SCORE}.")
    return int(found[1])


def _written(text: str, knockout: bool) -> ListedResult:
    """Such as `2-1`, `2:1 (0:1)` with the half-time score, `1-1 aet (4-3 pens)` or `(4) 1-1 (3)`."""
    rest = text
    if around := _AROUND.fullmatch(text):
        rest = around.expand(r"\2 \1-\3 pens" if around[1] else r"\4-\6 \5-\7 pens")
    pairs = [(_total(home), _total(away)) for home, away in _PAIR.findall(rest)]
    rest, on_penalties = _PENALTIES.subn("", _PAIR.sub(" ", rest))
    words = " ".join(_FILLER.sub(" ", rest).split())
    ending = next((ending for ending, said in _ENDINGS.items() if said.fullmatch(words)), None)
    if not pairs or (words and not ending) or (on_penalties and len(pairs) == 1):
        # A spreadsheet takes 4-1 for a date, and 4:1 for a time.
        spoilt = re.fullmatch(r"\d+([-/:.])\d+\1\d+.*|\d\d?[- ][A-Za-z]{3}|[A-Za-z]{3}[- ]\d\d?|\d{5}", text)
        advice = (
            " A spreadsheet has made a date or a time of it: format that column as text." if spoilt else ""
        )
        raise BadRequest(f"The result {text[:40]!r} is not a score such as 2-1 or 1-1 (4-3 pens).{advice}")
    score, *others = pairs
    if on_penalties:
        # A shoot-out is never level, and the score before it is, whichever is written first.
        score = next((pair for pair in pairs if pair[0] == pair[1]), score)
        return ListedResult(score, next((pair for pair in pairs if pair != score), score), ending)
    if score[0] == score[1] and others and (other := others[0])[0] != other[1] and "ht" not in text.lower():
        if max(other) > score[0]:
            return ListedResult(score, other, ending)
        if knockout:
            raise BadRequest(
                f"In {text[:40]!r}, the second score may be half-time's or a shoot-out's. Add HT or pens."
            )
    return ListedResult(score, None, ending)
