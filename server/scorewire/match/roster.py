"""The live matches: who may start, in what order they stand, and how the board reads as text."""

from collections.abc import Iterable

from scorewire import limits
from scorewire.errors import AlreadyLive, BadRequest, NotFound, TooLarge
from scorewire.match.teams import UNNAMED, team_key
from scorewire.model import Match, Sport, Status, Teams


def board_order(matches: Iterable[Match]) -> list[Match]:
    """By total score, then the later started first."""
    return sorted(matches, key=lambda match: (sum(match.score), match.start_order), reverse=True)


def summary(board: Iterable[Match]) -> str:
    return "\n".join(
        f"{place}. {match.teams[0]} {match.score[0]} - {match.teams[1]} {match.score[1]}"
        for place, match in enumerate(board, 1)
    )


def _places(sport: Sport, teams: Teams) -> list[tuple[Sport, str]]:
    """What a match occupies while it is live. One whose teams are not named yet clashes with nobody."""
    if sport is Sport.BASKETBALL and teams == UNNAMED:
        return []
    return [(sport, team_key(team)) for team in teams]


class Roster:
    def __init__(self, live: Iterable[Match] = (), last_start_order: int = 0) -> None:
        self.live: dict[str, Match] = {}
        self.last_start_order = last_start_order
        self._playing: dict[tuple[Sport, str], str] = {}
        for match in live:
            self.put(match)

    def put(self, match: Match) -> None:
        """Take a match's new state: a start, a score, a renaming, a finish or a reopening."""
        old = self.live.get(match.id)
        is_live = match.status is Status.LIVE
        if old is not None and is_live and old.teams == match.teams:
            self.live[match.id] = match
            return
        if old is not None:
            del self.live[match.id]
            for place in _places(old.sport, old.teams):
                del self._playing[place]
        if is_live:
            self.live[match.id] = match
            self._playing.update(dict.fromkeys(_places(match.sport, match.teams), match.id))
        self.last_start_order = max(self.last_start_order, match.start_order)

    def board(self, sport: str | None = None) -> list[Match]:
        return board_order(match for match in self.live.values() if sport in (None, match.sport))

    def admit(self, match_id: str, sport: Sport, teams: Teams) -> None:
        """Raise unless this match may be live with these teams."""
        for place in _places(sport, teams):
            if (other := self._playing.get(place, match_id)) != match_id:
                team, opponent = self.live[other].teams
                if team_key(team) != place[1]:
                    team, opponent = opponent, team
                raise AlreadyLive(f"{team} is already playing {opponent}. Finish that match first.")
        if match_id not in self.live and len(self.live) >= limits.LIVE_MATCHES:
            raise TooLarge(
                f"{limits.LIVE_MATCHES:,} matches are live, which is the limit. Finish some first."
            )

    def find(self, sport: Sport, teams: Teams) -> Match:
        """The live match of this home team and this away team."""
        home, away = teams
        keys = {team_key(home), team_key(away)}
        # A match whose teams are not named yet is not in the index.
        match_id = self._playing.get((sport, team_key(home)))
        candidates = self.live.values() if match_id is None else [self.live[match_id]]
        found = [m for m in candidates if m.sport is sport and set(map(team_key, m.teams)) == keys]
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
