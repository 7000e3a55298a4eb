"""Checking a fixture list against the server, and only then entering it."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, tzinfo

from msgspec import UNSET

from scorewire import limits
from scorewire.cli.fixture_list.pairing import Pairing, ids_for
from scorewire.cli.fixture_list.rows import FixtureList, Row
from scorewire.cli.terminal import counted, note, plain
from scorewire.cli.words import moment_text
from scorewire.client import Client
from scorewire.errors import BadRequest, IdTaken, NotFound, ScorewireError, Stale, TooLarge
from scorewire.match.teams import team_key
from scorewire.model import Format, Match, Sport, Status, Teams

PROBLEMS_SHOWN = 20


@dataclass(frozen=True)
class Details:
    """What a list says about a fixture."""

    teams: Teams
    at: datetime | None
    court: str | None
    format: Format | None

    @classmethod
    def of(cls, match: Match) -> "Details":
        return cls(match.teams, match.scheduled_at, match.court, match.format)


class Entering:
    def __init__(self, client: Client, fixtures: FixtureList, zone: tzinfo, format_: Format | None) -> None:
        self._client, self._list, self._zone, self._format = client, fixtures, zone, format_
        self._taken_ids = {row.id for row in fixtures.rows}
        self._court_spellings: dict[str, str] = {}
        self._dry_run = False

    async def run(self, dry_run: bool) -> None:
        self._dry_run = dry_run
        # Fixtures first: one that starts meanwhile is then listed twice, and not missed.
        matches = {
            match.id: match
            for status in (Status.SCHEDULED, None)
            async for match in self._client.matches(status=status)
        }
        self._taken_ids |= matches.keys()
        pairs = Pairing(self._zone).pair(self._list.rows, list(matches.values()))
        waiting = [match for match in matches.values() if match.status == Status.SCHEDULED]
        await self._check_rows(pairs)
        await self._check_limits(len(waiting) + len(self._list.rows) - len(pairs))
        done: Counter[str] = Counter()
        for row in self._list.rows:
            try:
                done[await (self._update(row, pairs[row]) if row in pairs else self._enter(row))] += 1
            except ScorewireError as error:
                advice = "The rows above it are entered. Run it again for the rest."
                raise type(error)(f"{self._list.name}, line {row.line}: {error} {advice}") from None
        counts = ", ".join(f"{number:,} {outcome}" for outcome, number in sorted(done.items()))
        print(f"{counted(done.total(), 'row')}: {counts}." + " This was a dry run." * dry_run, flush=True)
        if self._format and len({row.sport for row in self._list.rows}) > 1:
            note("--format holds for the rows of both sports. If they differ, give each sport its own file.")
        for remark in [*self._list.remarks, *self._left_over(waiting, pairs)]:
            note(remark)

    async def _check_rows(self, pairs: dict[Row, Match]) -> None:
        problems = list(self._list.problems)
        for row in self._list.rows:
            if match := pairs.get(row):
                if problem := _conflict(row, match):
                    problems.append((row.line, problem))
            elif row.id and await self._was_deleted(row.id):
                problems.append((row.line, f"Match {row.id} was deleted, and its id with it. Give another."))
        if not problems:
            return
        *lines, last = [f"{self._list.name}, line {line}: {problem}" for line, problem in sorted(problems)]
        if not lines:
            raise BadRequest(f"{last} Nothing was entered.")
        for line in [*lines, last][:PROBLEMS_SHOWN]:
            note(f"scorewire: {line}")
        raise BadRequest(f"{len(problems):,} rows are bad, so nothing was entered.")

    async def _was_deleted(self, match_id: str) -> bool:
        """Only a write tells a deleted id from an unused one. No match has seq 0, so none is changed."""
        try:
            with suppress(NotFound, Stale):
                await self._client.edit(match_id, court=None, if_seq=0)
        except IdTaken:
            return True
        return False

    async def _check_limits(self, fixtures: int) -> None:
        if fixtures > limits.FIXTURES:
            raise TooLarge(
                f"That would make {fixtures:,} fixtures, of at most {limits.FIXTURES:,}. Nothing was entered."
            )
        known = [court.id for court in await self._client.courts()] if self._list.has_courts else []
        # To a person, C1 and c1 are one court.
        for court in [*known, *(row.court for row in self._list.rows if row.court)]:
            self._court_spellings.setdefault(court.lower(), court)
        if len({*known, *self._court_spellings.values()}) > limits.COURTS:
            raise TooLarge(f"That would make over {limits.COURTS:,} courts. Nothing was entered.")

    def _wanted(self, row: Row, held: Details | None = None) -> Details:
        court = row.court and self._court_spellings[row.court.lower()]
        if held is None:
            return Details(row.teams, row.at, court, self._format)
        return Details(
            row.teams,
            row.at if self._list.has_dates else held.at,
            court if self._list.has_courts else held.court,
            self._format or held.format,
        )

    async def _enter(self, row: Row) -> str:
        wanted = self._wanted(row)
        unused = (match_id for match_id in ids_for(row.teams) if match_id not in self._taken_ids)
        for match_id in [row.id] if row.id else unused:
            self._taken_ids.add(match_id)
            try:
                if not self._dry_run:
                    await self._schedule(match_id, row.sport, wanted)
            except IdTaken:
                with suppress(NotFound):
                    if Details.of(await self._client.match(match_id)) == wanted:
                        return "unchanged"  # Another run of this list has just entered it.
                if row.id:
                    raise
            else:
                break
        print(plain(f"Entered {match_id}: {row.sport}, {self._text(wanted)}"), flush=True)
        return "entered"

    async def _schedule(self, match_id: str, sport: Sport, fixture: Details) -> None:
        await self._client.schedule(
            *fixture.teams,
            match_id=match_id,
            sport=sport,
            scheduled_at=fixture.at,
            court=fixture.court,
            format=fixture.format,
        )

    async def _update(self, row: Row, match: Match) -> str:
        held = Details.of(match)
        wanted = self._wanted(row, held)
        if row.id not in (None, match.id):
            self._list.remarks.append(
                f"Line {row.line} is match {match.id}, whose id cannot become {row.id}."
            )
        if match.status != Status.SCHEDULED:
            if (wanted.teams, wanted.at) != (held.teams, held.at):
                self._list.remarks.append(
                    f"Line {row.line} is taken to be match {match.id} ({self._text(held)}), which is "
                    f"{match.status} and stays as it is. If it is another game, give it an id of its own."
                )
            return "played or playing"
        if wanted == held:
            return "unchanged"
        if not self._dry_run:
            await self._edit(match, wanted)
        print(plain(f"Updated {match.id}: {self._text(wanted)} (was {self._text(held)})"), flush=True)
        return "updated"

    async def _edit(self, match: Match, wanted: Details) -> None:
        turned = list(map(team_key, wanted.teams)) == list(map(team_key, match.teams[::-1]))
        await self._client.edit(
            match.id,
            teams=wanted.teams,
            scheduled_at=wanted.at,
            court=wanted.court,
            format=wanted.format,
            short_names=match.short_names[::-1] if turned and match.short_names else UNSET,
            colors=match.colors[::-1] if turned and match.colors else UNSET,
            if_seq=match.seq,
        )

    def _left_over(self, waiting: list[Match], pairs: dict[Row, Match]) -> list[str]:
        """A fixture whose row has gone is not deleted, since it may have come from another list."""
        listed = {match.id for match in pairs.values()}
        if not (others := [match.id for match in waiting if match.id not in listed]):
            return []
        some = ", ".join(others[:5]) + (f" and {len(others) - 5:,} more" if len(others) > 5 else "")
        return [f"Fixtures that are not in this file stay as they are: {some}."]

    def _text(self, fixture: Details) -> str:
        words = [" - ".join(fixture.teams), moment_text(fixture.at, self._zone)]
        if fixture.at:
            words[1] += f" {fixture.at.astimezone(self._zone):%Z}".rstrip()
        return ", ".join(filter(None, [*words, fixture.court and f"court {fixture.court}"]))


def _conflict(row: Row, match: Match) -> str | None:
    if row.sport_is_given and row.sport != match.sport:
        return f"It is match {match.id}, which is {match.sport}. Delete that first, or give this another id."
    strangers = not set(map(team_key, row.teams)) & set(map(team_key, match.teams))
    # A list of another day, with its ids counted from 1 again.
    if row.id == match.id and match.status != Status.SCHEDULED and strangers and row.at != match.scheduled_at:
        return f"The id {row.id} belongs to {' - '.join(match.teams)}, which is {match.status}. Give another."
    return None
