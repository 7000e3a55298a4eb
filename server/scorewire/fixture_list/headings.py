"""Which column of a sheet holds what, by the usual English headings."""

import re

from scorewire.errors import BadRequest

_HOME = ["home", "hometeam", "teamhome", "team1", "teama", "homeside", "homeclub", "homeneutral", "host"]
_AWAY = ["away", "awayteam", "teamaway", "team2", "teamb", "awayside", "awayclub", "visitorneutral"]
_AWAY += ["visitor", "visitors", "visitorteam", "visitingteam", "road", "roadteam"]
_AWAY += ["guest", "guests", "guestteam"]
_SCORE = ["score", "goals", "points", "pts"]
_SHOOTOUT = ["penalties", "pens", "pen", "penaltyscore", "shootout", "pso"]


def _joined(first: list[str], second: list[str]) -> list[str]:
    return [one + other for one in first for other in second]


def _of_side(side: list[str], words: list[str]) -> list[str]:
    return [*_joined(side, words), *_joined(words, side)]


_OF_A_MATCH = ["", "match", "game", "fixture"]
HEADINGS = {
    "home": _joined(_HOME, ["", "name"]),
    "away": _joined(_AWAY, ["", "name"]),
    "date": [
        *_joined([*_OF_A_MATCH, "start", "local"], ["date"]),
        *("datetime", "dateandtime", "gamedatetime", "startdatetime", "dateutc", "utcdate", "day", "when"),
    ],
    "time": [
        *_joined([*_OF_A_MATCH, "start", "local", "kickoff", "ko", "tipoff"], ["time"]),
        *("start", "kickoff", "tipoff", "ko", "scheduledat", "timeutc", "utctime"),
    ],
    "court": [*_joined(["court", "pitch", "field"], ["", "id", "no", "number", "name"]), "playingsurface"],
    "venue": _joined(["venue", "location", "stadium", "arena", "ground", "hall", "gym"], ["", "name"]),
    "sport": ["sport"],
    "id": _joined(_OF_A_MATCH, ["id"]),
    "number": [*_joined(_OF_A_MATCH[::-1], ["number", "no", "nr", "num"]), "match", "game"],
    "group": _joined(["group", "pool", "grade", "division"], ["", "name"]),
    "division": _joined(["grade", "division"], ["", "name"]),
    "round": [*_joined(["round"], ["", "number", "no", "name"]), "rd", "matchday", "matchweek", "week", "wk"],
    "stage": ["stage", "phase"],
    "status": _joined(_OF_A_MATCH, ["status"]),
    "result": ["score", "finalscore", "ft", "fulltime", "ftscore", "fulltimescore", "result", "finalresult"],
    "extra time": ["et", "aet", "extratime"],
    "home score": [*_of_side(_HOME, _SCORE), "score1", "scorea", "goals1", "fthg", "hg"],
    "away score": [*_of_side(_AWAY, _SCORE), "score2", "scoreb", "goals2", "ftag", "ag"],
    "shoot-out": [*_SHOOTOUT, "p"],
    "home shoot-out": _of_side(_HOME, _SHOOTOUT),
    "away shoot-out": _of_side(_AWAY, _SHOOTOUT),
    "bye": ["bye"],
}
"""Each column's headings, as `heading_key` writes them. Of several in a sheet, the earliest here counts."""
ADVICE = (
    "Rename the teams' columns to home and away, and any others to date, time, court, venue, sport, id, "
    "number, group, round or result."
)


def heading_key(title: str) -> str:
    """`Home team`, `HOME_TEAM` and `Home team (name)` are one heading, and `Game #` is `Game no`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", title.replace("#", "no")).lower()


def find_columns(titles: list[str]) -> dict[str, int] | None:
    """The index of each column from left to right, if this is a row of headings."""
    keys = [heading_key(title) for title in titles]
    present = set(keys)
    columns = {
        column: keys.index(name)
        for column, names in HEADINGS.items()
        if (name := next((name for name in names if name in present), None))
    }
    if not {"home", "away"} <= columns.keys():
        return None
    # "Visitor, PTS, Home, PTS": two scores with one heading stand in the order of their teams.
    if len(scores := [at for at, key in enumerate(keys) if key in _SCORE]) == 2:
        sides = sorted(["home", "away"], key=columns.__getitem__)
        columns = {column: at for column, at in columns.items() if at not in scores}
        columns = {f"{side} score": at for side, at in zip(sides, scores, strict=True)} | columns
    for at in columns.values():
        if keys.count(keys[at]) > 1 and at not in scores:
            raise BadRequest(f"two columns are called {titles[at]!r}. Rename or remove one.")
    return dict(sorted(columns.items(), key=lambda column: column[1]))
