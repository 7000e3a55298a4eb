"""Live matches and fixtures: who may start, in what order they stand, and how the board reads as text."""

from collections.abc import Container, Iterable

from scorewire import limits
from scorewire.errors import AlreadyLive, BadRequest, NotFound, TooLarge
from scorewire.match.teams import UNNAMED, is_tbd, team_key
from scorewire.model import Match, Sport, Status, Teams, fixture_order


def board_order(matches: Iterable[Match]) -> list[Match]:
    """By total score, then the later started first."""
    return sorted(matches, key=lambda match: (sum(match.score), match.start_order), reverse=True)


def summary(board: Iterable[Match]) -> str:
    return "\n".join(
        f"{place}. {match.teams[0]} {match.score[0]} - {match.teams[1]} {match.score[1]}"
        for place, match in enumerate(board, 1)
    )


def _team_keys(sport: Sport, teams: Teams) -> list[tuple[Sport, str]]:
    """The teams that a match occupies while it is live. Those that are not named yet clash with nobody."""
    if sport is Sport.BASKETBALL and teams == UNNAMED:
        return []
    return [(sport, team_key(team)) for team in teams if not is_tbd(team)]


def _teams_of(match: Match) -> list[tuple[Sport, str]]:
    return [] if match.replay else _team_keys(match.sport, match.teams)


class Roster:
    def __init__(self, matches: Iterable[Match] = (), last_start_order: int = 0) -> None:
        self.live: dict[str, Match] = {}
        self.scheduled: dict[str, Match] = {}
        self.last_start_order = last_start_order
        self._on_court: dict[str, dict[str, Match]] = {}
        # Several for one name where a feed has started a match while its team was on the board.
        self._playing: dict[tuple[Sport, str], list[str]] = {}
        for match in matches:
            self.put(match)

    def put(self, match: Match) -> None:
        """Take a match's new state."""
        old = self.live.get(match.id)
        if old and match.status is Status.LIVE and old.teams == match.teams and old.replay == match.replay:
            self.live[match.id] = match
            return
        self.remove(match.id)
        if match.status is Status.LIVE:
            self.live[match.id] = match
            for key in _teams_of(match):
                self._playing.setdefault(key, []).append(match.id)
        elif match.status is Status.SCHEDULED:
            self.scheduled[match.id] = match
            if match.court:
                self._on_court.setdefault(match.court, {})[match.id] = match
        self.last_start_order = max(self.last_start_order, match.start_order)

    def remove(self, match_id: str) -> None:
        if (fixture := self.scheduled.pop(match_id, None)) and fixture.court:
            del self._on_court[fixture.court][match_id]
        if old := self.live.pop(match_id, None):
            for key in _teams_of(old):
                self._playing[key].remove(match_id)
                if not self._playing[key]:
                    del self._playing[key]

    def board(self, sport: str | None = None) -> list[Match]:
        return board_order(match for match in self.live.values() if sport in (None, match.sport))

    def fixtures(self) -> list[Match]:
        return sorted(self.scheduled.values(), key=fixture_order)

    def on_court(self, court: str) -> list[Match]:
        """A court's fixtures, in no order."""
        return list(self._on_court.get(court, {}).values())

    def rivals(self, match: Match | None) -> list[Match]:
        """The other live matches that have one of its teams."""
        if match is None:
            return []
        ids = {other for key in _teams_of(match) for other in self._playing.get(key, ())}
        return [self.live[other] for other in sorted(ids - {match.id})]

    def admit(self, match_id: str, sport: Sport, teams: Teams, excused: Container[str] = ()) -> None:
        """Raise unless this match may be live with these teams. The `excused` matches do not count."""
        for key in _team_keys(sport, teams):
            others = [other for other in self._playing.get(key, ()) if other not in excused]
            if others and match_id not in others:
                team, opponent = self.live[others[0]].teams
                if team_key(team) != key[1]:
                    team, opponent = opponent, team
                raise AlreadyLive(f"{team} is already playing {opponent}. Finish that match first.")
        if match_id not in self.live and len(self.live) >= limits.LIVE_MATCHES:
            raise TooLarge(
                f"{limits.LIVE_MATCHES:,} matches are live, which is the limit. Finish some first."
            )

    def admit_fixture(self) -> None:
        if len(self.scheduled) >= limits.FIXTURES:
            raise TooLarge(
                f"There are {limits.FIXTURES:,} fixtures, which is the limit. Enter the rest later."
            )

    def find(self, sport: Sport, teams: Teams) -> Match:
        """The live match of this home team and this away team."""
        home, away = teams
        keys = {team_key(home), team_key(away)}
        # A match whose teams are not named yet is not in the index.
        candidates = map(self.live.__getitem__, set(self._playing.get((sport, team_key(home)), self.live)))
        found = [m for m in candidates if m.sport is sport and set(map(team_key, m.teams)) == keys]
        found = [match for match in found if not match.replay]
        found = [match for match in found if match.teams == teams] or found
        if not found:
            raise NotFound(f"No {sport} match {home} - {away} is live. Check the names, or start it first.")
        if len(found) > 1:
            raise BadRequest(
                f"{len(found)} live matches are still {home} - {away}. Name their teams at /ops."
            )
        (match,) = found
        if team_key(match.teams[0]) != team_key(home):
            raise NotFound(f"The home team comes first: the match is {match.teams[0]} - {match.teams[1]}.")
        return match
