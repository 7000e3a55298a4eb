"""What entering a list would change on a server: each row's match, its new details, and what to warn of."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC
from typing import Any

from msgspec.structs import replace

from scorewire import limits
from scorewire.calls import FixtureListQuery
from scorewire.errors import BadRequest, TooLarge
from scorewire.fixture_list import moments, names
from scorewire.fixture_list.pairing import Pairing
from scorewire.fixture_list.results import ListedResult
from scorewire.fixture_list.rows import FixtureList, ListedFixture, day_of, some
from scorewire.fixture_list.sheets import Where
from scorewire.match.fixtures import bookings
from scorewire.match.inputs import Edit
from scorewire.match.ledger import Ledger
from scorewire.match.places import group_key
from scorewire.match.teams import is_tbd, team_key
from scorewire.model import Ending, Format, Match, Sport, Status, Teams

SHOWN = 20
"""How many of a list's problems are shown, and how many of each kind of warning."""
_OF_A_COMPETITION = "competition", "group", "round", "number", "knockout"
_OF_A_ROW = "teams", "scheduled_at", "date_only", "postponed", "court", "format", *_OF_A_COMPETITION


@dataclass
class PlannedRow:
    row: ListedFixture
    match: Match | None
    """The row's match as it stands, or None if it is new."""
    details: dict[str, Any]
    """The fields of the match to set."""

    @property
    def enters_result(self) -> bool:
        return self.row.result is not None and (self.match is None or self.match.status is Status.SCHEDULED)

    @property
    def has_another_result(self) -> bool:
        return bool(self.match and self.row.result and not self.row.has_result_of(self.match))


@dataclass
class ListPlan:
    rows: list[PlannedRow] = field(default_factory=list)
    problems: list[tuple[Where, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def refusal(name: str, problems: Iterable[tuple[Where, str]]) -> BadRequest:
    """The error that refuses a list, with one line for each bad row."""
    ordered = sorted(problems, key=lambda problem: (problem[0].sheet, problem[0].number))
    lines = [f"{name}, {where}: {problem}" for where, problem in ordered]
    if len(lines) == 1:
        return BadRequest(f"{lines[0]} Nothing was entered.")
    return BadRequest("\n".join([*lines[:SHOWN], f"{len(lines):,} rows are bad, so nothing was entered."]))


def replaced_by_hand(ledger: Ledger) -> dict[str, Any]:
    """The details that a person has changed since a list last did, each with its value from before that.

    A row that still has such a value is out of date, and must not undo a delay or a change of court.
    """
    replaced: dict[str, Any] = {}
    for step in ledger.updates.steps:
        edit, before = step.record.input, step.match_before
        if isinstance(edit, Edit) and before and not edit.fills_places:
            for name in _OF_A_ROW:
                if getattr(before, name) == getattr(step.match, name):
                    continue
                if edit.listed:
                    replaced.pop(name, None)
                else:
                    replaced.setdefault(name, getattr(before, name))
    return replaced


class Planner:
    """`replaced` has the `replaced_by_hand` of the fixtures, by id."""

    def __init__(
        self,
        options: FixtureListQuery,
        matches: list[Match],
        courts: Collection[str],
        replaced: Mapping[str, Mapping[str, Any]],
    ) -> None:
        self._replaced = replaced
        self._kept: list[str] = []
        """The fixtures that keep a person's edit."""
        self._options, self._matches, self._courts = options, matches, courts
        self._zone = UTC if options.timezone is None else moments.read_zone(options.timezone)
        self._members = [m for m in matches if options.competition and m.competition == options.competition]
        self._format = None
        if options.periods and options.seconds:
            self._format = Format(options.periods, options.seconds, options.overtime)
        elif options.periods or options.seconds or options.overtime:
            raise BadRequest("A format needs both its periods and their seconds.")
        self._plan = ListPlan()

    def plan(self, listed: FixtureList) -> ListPlan:
        plan, options = self._plan, self._options
        plan.problems += listed.problems
        plan.notes += listed.notes
        rows = self._with_places(self._with_courts(listed.rows))
        pairing = Pairing(rows, self._matches, self._zone, options.competition, options.if_unsure)
        for row in rows:
            match = pairing.pairs.get(row)
            if doubt := pairing.doubts.get(row):
                plan.problems.append((row.where, self._choice(doubt)))
            elif match and (conflict := self._conflict(row, match)):
                plan.problems.append((row.where, conflict))
            else:
                plan.rows.append(PlannedRow(row, match, self._details(row, match)))
        listed_ids = {match.id for match in (*pairing.pairs.values(), *pairing.doubts.values())}
        others = [match for match in self._matches if match.id not in listed_ids]
        self._check_groups(rows)
        self._check_numbers(others)
        self._check_new_rows()
        self._warn(self._clashes(others))
        # Results first, so that a delayed day's many changes of time cannot hide one.
        by_weight = sorted(plan.rows, key=lambda planned: not planned.has_another_result)
        self._warn(difference for planned in by_weight for difference in self._differences(planned))
        self._add_notes(others)
        return plan

    def _with_courts(self, rows: list[ListedFixture]) -> list[ListedFixture]:
        """Courts take their venues' names once two venues have a court of one name."""
        # To a person, C1 and c1 are one court.
        spellings = {court.lower(): court for court in self._courts}
        at_venues = {
            (row.court.lower(), row.court_at_venue) for row in rows if row.court and row.court_at_venue
        }
        by_venue = len(dict(at_venues)) < len(at_venues) or any(long in spellings for _, long in at_venues)
        courts = [(by_venue and row.court_at_venue) or row.court for row in rows]
        courts = [court and spellings.setdefault(court.lower(), court) for court in courts]
        if len({*self._courts, *spellings.values()}) > limits.COURTS:
            raise TooLarge(f"That would make over {limits.COURTS:,} courts. Nothing was entered.")
        return [replace(row, court=court) for row, court in zip(rows, courts, strict=True)]

    def _with_places(self, rows: list[ListedFixture]) -> list[ListedFixture]:
        if self._options.competition is None:
            return rows
        games: list[ListedFixture | Match] = [*self._members, *rows]
        groups = {group_key(game.group) for game in games if game.group}
        matches = _references(self._members, rows)
        # A name that plays in a group is a team, as a school's class 1A may be.
        teams = {name for game in games if game.group and not game.knockout for name in game.teams}
        spelt = {
            name: names.spell_place(name, groups, matches)
            for name in {name for row in rows for name in row.teams}
            if name not in teams or names.is_stand_in(name)
        }
        rows = [
            replace(r, teams=(spelt.get(r.teams[0], r.teams[0]), spelt.get(r.teams[1], r.teams[1])))
            for r in rows
        ]
        self._warn(
            f"{_sentence(row.where)}: no one group or match decides {name!r}, so a person must name it."
            for row in rows
            for name in row.teams
            if names.is_stand_in(name) and not is_tbd(name) and not names.is_decidable(name, groups, matches)
        )
        return rows

    def _details(self, row: ListedFixture, match: Match | None) -> dict[str, Any]:
        details: dict[str, Any] = {"teams": row.teams if match is None else _teams_after(row, match)}
        for name in ("court", "group", "round", "number"):
            if getattr(row, name) is not None or name in row.gives:
                details[name] = getattr(row, name)
        if "at" in row.gives and not (match and self._keeps_its_time(row, match)):
            details |= {"scheduled_at": row.at, "date_only": row.date_only}
        given = {"competition": self._options.competition, "format": self._format, "knockout": row.knockout}
        details |= {name: value for name, value in given.items() if value}
        if row.postponed or "status" in row.gives:
            details["postponed"] = row.postponed
        if match is None:
            return details
        details = self._without_outdated(details, match)
        # A new round says anew whether the match is a knock-out, and a new time ends a postponement.
        if details.get("round", match.round) != match.round:
            details["knockout"] = row.knockout
        if details.get("scheduled_at", match.scheduled_at) != match.scheduled_at:
            details["postponed"] = row.postponed
        if match.status is not Status.SCHEDULED:
            # A match that has started stays as it is, but must still count in its table.
            allowed = () if match.confirmed or not self._options.competition else _OF_A_COMPETITION
            details = {name: value for name, value in details.items() if name in allowed}
        elif list(map(team_key, details["teams"])) == list(map(team_key, match.teams[::-1])) != ["tbd"] * 2:
            # Home and away have changed round, and each team takes its short name and colour along.
            details |= {
                name: pair[::-1] for name in ("short_names", "colors") if (pair := getattr(match, name))
            }
        return {name: value for name, value in details.items() if value != getattr(match, name)}

    def _without_outdated(self, details: dict[str, Any], match: Match) -> dict[str, Any]:
        replaced = self._replaced.get(match.id, {})
        outdated = {name for name, old in replaced.items() if name in details and details[name] == old}
        if "scheduled_at" in outdated:
            outdated.add("date_only")
        elif details.get("scheduled_at") != match.scheduled_at:
            outdated.discard("date_only")
        if any(details[name] != getattr(match, name) for name in outdated):
            self._kept.append(match.id)
        return details | {name: getattr(match, name) for name in outdated}

    def _keeps_its_time(self, row: ListedFixture, match: Match) -> bool:
        """A list of results that has only dates takes no match's time of day away."""
        is_that_day = day_of(row, self._zone) == day_of(match, self._zone)
        return row.result is not None and row.date_only and is_that_day

    def _choice(self, match: Match) -> str:
        return (
            f"It may be match {match.id} ({self._text(match)}) or another game. Give `if_unsure` as move "
            "to change that fixture, or as add to enter a new one. Or give the row that id, or a new one."
        )

    def _conflict(self, row: ListedFixture, match: Match) -> str | None:
        if row.sport_is_given and row.sport != match.sport:
            return (
                f"It is match {match.id}, which is {match.sport}. Change its sport, or give this another id."
            )
        if self._options.competition and match.competition not in (None, self._options.competition):
            return (
                f"The id {match.id} belongs to a match of the competition {match.competition}. Give another."
            )
        strangers = not set(map(team_key, row.teams)) & set(map(team_key, match.teams))
        # A list of another day, with its ids counted from 1 again.
        is_other_game = (
            strangers and row.at != match.scheduled_at and not any(map(names.is_stand_in, row.teams))
        )
        if row.id == match.id and match.status is not Status.SCHEDULED and is_other_game:
            return f"The id {row.id} is that of {' - '.join(match.teams)}, now {match.status}. Give another."
        return None

    def _check_groups(self, rows: list[ListedFixture]) -> None:
        """Two age groups may each have a Group A, in two divisions or on two sheets."""
        grouped = [(group_key(row.group), row) for row in rows if row.group and not row.knockout]
        teams: dict[tuple[str, str], set[str]] = defaultdict(set)
        for group, row in grouped:
            teams[group, row.where.sheet].update(map(team_key, row.teams))
        firsts: dict[str, ListedFixture] = {}
        for group, row in grouped if self._options.competition else ():
            first = firsts.setdefault(group, row)
            is_apart = teams[group, row.where.sheet].isdisjoint(teams[group, first.where.sheet])
            if is_apart or group_key(row.division) != group_key(first.division):
                problem = (
                    f"Its group {row.group} would share one table with that of {first.where}, which is of "
                    "another division or sheet. Name the two apart, or enter each as its own competition."
                )
                self._plan.problems.append((row.where, problem))
                return

    def _check_numbers(self, others: list[Match]) -> None:
        """A place names a match by its number, so a competition has each number once."""
        competition = self._options.competition
        taken = {m.number: m for m in others if competition and m.competition == competition}
        for planned in self._plan.rows:
            if planned.row.number is not None and (other := taken.get(planned.row.number)):
                problem = f"The number {other.number} is that of match {other.id} ({self._text(other)})."
                self._plan.problems.append((planned.row.where, f"{problem} Give another, or that id."))

    def _check_new_rows(self) -> None:
        new = [planned for planned in self._plan.rows if planned.match is None]
        if unknown := [planned.row.where for planned in new if planned.row.sport is None]:
            problem = "Nothing says which sport this is. Give `sport` as basketball or football."
            self._plan.problems.append((unknown[0], problem))
        waiting = sum(match.status is Status.SCHEDULED for match in self._matches) + len(new)
        if (waiting := waiting - sum(planned.enters_result for planned in self._plan.rows)) > limits.FIXTURES:
            raise TooLarge(
                f"That would make {waiting:,} fixtures, of at most {limits.FIXTURES:,}. Nothing was entered."
            )

    def _clashes(self, others: list[Match]) -> Iterator[str]:
        """Fixtures that need one court, or one team, at one time."""
        booked = {booking: f"match {match.id}" for match in others for booking in bookings(match)}
        for planned in self._plan.rows:
            row = planned.row
            if row.result or not row.at:
                continue
            new = Match("", row.sport or Sport.FOOTBALL, row.teams, Status.SCHEDULED, (0, 0), 0, 0, 0, row.at)
            for booking, what in bookings(replace(planned.match or new, **planned.details)).items():
                if (other := booked.setdefault(booking, str(row.where))) != str(row.where):
                    yield f"{_sentence(row.where)} clashes with {other}: both have {what} at that time."

    def _differences(self, planned: PlannedRow) -> Iterator[str]:
        """What a row says that its match will not take."""
        row, match = planned.row, planned.match
        if match is None:
            return
        it_is = f"{_sentence(row.where)} is match {match.id} ({self._text(match)})"
        if row.id not in (None, match.id):
            yield f"{it_is}, whose id cannot become {row.id}."
        if match.status is Status.SCHEDULED:
            sides = zip(row.teams, _teams_after(row, match), match.places or (None, None), strict=True)
            for listed, kept, place in sides:
                if listed not in (kept, place):
                    yield f"{it_is}, which keeps {kept} for the row's {listed} until you edit it."
            return
        if match.confirmed and self._options.competition not in (None, match.competition):
            yield f"{it_is}, which cannot join the competition until its confirmation is lifted."
        stays = (
            f"{it_is}, which is {match.status} at {ListedResult(match.score, match.shootout, match.ending)}"
        )
        has_moved = (
            "at" in row.gives and row.at != match.scheduled_at and not self._keeps_its_time(row, match)
        )
        is_back_on = match.ending is Ending.CANCELLED and "status" in row.gives
        if planned.has_another_result:
            yield (
                f"{stays} and stays so. If the row's {row.result} is right, correct the match. "
                "If it is another game, give it its own date or id."
            )
        elif not row.result and (row.postponed or is_back_on):
            yield f"{stays} and stays so. If it is still to be played, move its game off it."
        elif has_moved or _teams_after(row, match) != match.teams:
            yield f"{stays} and stays as it is. If the row is another game, give it an id of its own."

    def _add_notes(self, others: list[Match]) -> None:
        notes, competition = self._plan.notes, self._options.competition
        rows = [planned.row for planned in self._plan.rows]
        if self._format and len({row.sport for row in rows} - {None}) > 1:
            notes.append(
                "The format holds for the rows of both sports. If they differ, give each its own file."
            )
        is_new_cup = any(p.row.group and not (p.match and p.match.competition) for p in self._plan.rows)
        if competition is None and is_new_cup:
            notes.append(
                "The file has groups. With a `competition`, they get tables, and places fill themselves."
            )
        if self._kept:
            notes.append(
                f"These keep an edit on the server, since their rows are as before: {some(self._kept)}."
            )
        # A fixture whose row has gone is not deleted, since it may have come from another list.
        if left := [m.id for m in others if m.status is Status.SCHEDULED and m.competition == competition]:
            notes.append(f"Fixtures that are not in this file stay as they are: {some(left)}.")

    def _warn(self, warnings: Iterable[str]) -> None:
        found = list(warnings)
        self._plan.warnings += found[:SHOWN]
        if len(found) > SHOWN:
            self._plan.warnings.append(f"There are {len(found) - SHOWN:,} more of that kind.")

    def _text(self, match: Match) -> str:
        words = [" - ".join(match.teams)]
        if (at := match.scheduled_at) is not None:
            words.append(
                f"{at:%Y-%m-%d}" if match.date_only else f"{at.astimezone(self._zone):%Y-%m-%d %H:%M}"
            )
        return ", ".join(words)


def _sentence(where: Where) -> str:
    return str(where)[0].upper() + str(where)[1:]


def _references(members: list[Match], rows: list[ListedFixture]) -> dict[str, str]:
    """A match's number or id, by the `match_key` of each thing that a place may call it."""
    games: list[ListedFixture | Match] = [*members, *rows]
    by_round: dict[str, list[str]] = defaultdict(list)
    references: dict[str, str] = {}
    for game in games:
        if (reference := game.id if game.number is None else str(game.number)) is None:
            continue
        labels = [reference, game.id, game.code if isinstance(game, ListedFixture) else None]
        references |= {names.match_key(label): reference for label in labels if label}
        if game.round and game.knockout and reference not in by_round[names.match_key(game.round)]:
            by_round[names.match_key(game.round)].append(reference)
    # A round that has one match, such as "Semi-final 2", names it.
    return {key: found[0] for key, found in by_round.items() if len(found) == 1} | references


def _teams_after(row: ListedFixture, match: Match) -> Teams:
    """A team that the server or a person has put in stays, while the row still has what stood for it."""
    sides = zip(row.teams, match.teams, match.places or (None, None), strict=True)
    home, away = (
        old
        if new == place or (place is None and names.is_stand_in(new) and not names.is_stand_in(old))
        else new
        for new, old, place in sides
    )
    return (home, away) if team_key(home) != team_key(away) else row.teams
