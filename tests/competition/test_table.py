import csv
import itertools
import random

import pytest
from msgspec.structs import replace

from scorewire.competition.season import Season
from scorewire.match.key_values import CompetitionSettings
from scorewire.model import Ending, Match, Sport, Status, Tiebreak
from tests.support.league import START
from tests.support.needs import data_file

FOOTBALL, BASKETBALL = Sport.FOOTBALL, Sport.BASKETBALL
IDS = itertools.count()


def played(home, away, *score, sport=FOOTBALL, status=Status.FINISHED, **more):
    return Match(f"m{next(IDS)}", sport, (home, away), status, score, 0, 1, 1, START, competition="c", **more)


def results(text, sport=FOOTBALL):
    """From lines such as "A B 2-1"."""
    lines = (line.split() for line in text.split(","))
    return [played(home, away, *map(int, score.split("-")), sport=sport) for home, away, score in lines]


def table(matches, **settings):
    (group,) = Season(CompetitionSettings("c", **settings), matches).competition().groups
    return group


def positions(group):
    return " ".join(f"{row.position}{row.team}" for row in group.rows)


def model(matches, sport):
    """Each team's position, worked out from the rule books' words and the raw matches alone."""
    counted = [m for m in matches if m.status != "scheduled" and m.ending in (None, "forfeit")]
    teams = {team for match in matches for team in match.teams}

    def figures(team, among):
        points = difference = scored = 0
        for match in counted:
            if team in match.teams and set(match.teams) <= among:
                ours, theirs = match.score if match.teams[0] == team else match.score[::-1]
                if sport is FOOTBALL:
                    points += 3 if ours > theirs else ours == theirs
                else:
                    points += 2 if ours > theirs else match.ending is None
                difference, scored = difference + ours - theirs, scored + ours
        return points, difference, scored

    def football(team):
        overall = figures(team, teams)
        return overall, figures(team, {other for other in teams if figures(other, teams) == overall})

    def basketball(team):
        key = [figures(team, teams)[0]]
        level = {other for other in teams if figures(other, teams)[0] == key[0]}
        while True:
            marks = {other: (*figures(other, level), *figures(other, teams)[1:]) for other in level}
            parting = [n for n in range(5) if len({mark[n] for mark in marks.values()}) > 1]
            if not parting:
                return key
            key.append(marks[team][parting[0]])
            level = {other for other in level if marks[other][parting[0]] == key[-1]}

    keys = {team: (football if sport is FOOTBALL else basketball)(team) for team in teams}
    return {
        team: (1 + sum(key > keys[team] for key in keys.values()), *figures(team, teams)) for team in teams
    }


@pytest.mark.parametrize("sport", Sport)
def test_a_table_that_is_kept_up_agrees_with_a_model_that_starts_afresh(sport):
    reasons = set()
    for seed in range(150):
        chance = random.Random(seed)
        pairs = list(itertools.combinations("ABCDEF"[: chance.randint(3, 6)], 2)) * chance.randint(1, 2)
        fixtures = [played(*pair, 0, 0, sport=sport, status=Status.SCHEDULED) for pair in pairs]
        season = Season(CompetitionSettings("c"), fixtures)
        for fixture in fixtures + chance.sample(fixtures, 2):
            season.competition()
            score = chance.randint(0, 2), chance.randint(0, 2)
            status, ending = chance.choices(
                [(Status.LIVE, None), (Status.FINISHED, None), *((Status.FINISHED, e) for e in Ending)],
                [2, 20, score[0] != score[1], 1, 1],
            )[0]
            season.put(fixture.id, replace(fixture, score=score, status=status, ending=ending))
        season.put(chance.choice(fixtures).id, None)
        (group,) = season.competition().groups
        rows = {r.team: (r.position, r.points, r.scored - r.conceded, r.scored) for r in group.rows}
        assert rows == model(season.matches.values(), sport), seed
        assert group == table(season.matches.values())
        reasons |= {tie.by for tie in group.ties}
    assert reasons >= {None, "difference", "scored", "head_to_head_points"}


def test_football_goes_by_goals_before_the_meeting_and_basketball_the_other_way_round():
    games = "A B 1-0, B C 9-0, A D 0-1, B D 1-0, A C 1-0, C D 1-0"
    football, basketball = table(results(games)), table(results(games, BASKETBALL))
    assert (positions(football), football.ties[0].by) == ("1B 2A 3D 4C", "difference")
    assert (positions(basketball), basketball.ties[0].by) == ("1A 2B 3C 4D", "head_to_head_points")


def test_in_basketball_the_rest_begin_again_once_a_team_is_placed():
    # Among the three, B and C are level on difference and C has scored more. But B beat C.
    group = table(results("A B 70-60, B C 66-60, C A 92-90", BASKETBALL))
    assert positions(group) == "1A 2B 3C"
    assert [tie.by for tie in group.ties] == ["head_to_head_difference", "head_to_head_points"]


def test_points_and_tie_breaks_are_settings():
    games = results("A B 1-0, B C 5-0, A C 0-1, B D 1-0, A D 1-0, C D 0-0")
    assert positions(table(games)) == "1B 2A 3C 4D"
    assert positions(table(games, tiebreaks=(Tiebreak.HEAD_TO_HEAD_POINTS,))) == "1A 2B 3C 4D"
    assert positions(table(games, tiebreaks=())) == "1A 1B 3C 4D"
    assert [row.points for row in table(games, points=(2, 1, 0)).rows] == [4, 4, 3, 1]


def test_an_order_settles_only_the_teams_that_it_names_and_the_rules_leave_level():
    order = {"": ("C", "B", "A")}
    assert positions(table(results("A B 1-0, A C 1-0, B C 0-0"), order=order)) == "1A 2C 3B"
    assert positions(table(results("A B 0-0, A D 0-0, B D 0-0"), order=order)) == "1A 1B 1D"


def test_names_and_groups_that_read_the_same_are_the_same():
    games = [played("Peru", "Chile", 1, 0, group="Group A"), played("PERU ", "TBD", 0, 0, group="A")]
    games += [played("Peru", "Chile", 2, 0, group="Group A"), played("Peru", "Chile", 0, 7)]
    group = table(games)
    assert (group.name, [(row.team, row.played) for row in group.rows]) == (
        "Group A",
        [("Peru", 2), ("Chile", 2)],
    )


def test_knock_outs_and_a_forfeit_with_no_winner_do_not_count():
    games = [played("A", "B", 1, 0, knockout=True), played("A", "B", 0, 0, ending=Ending.FORFEIT)]
    assert [row.played for row in table(games).rows] == [0, 0]


def test_englands_season_gives_its_published_table():
    with data_file("fixtures/footballcsv.csv").open() as lines:
        games = [
            played(r["Team 1"], r["Team 2"], *map(int, r["FT"].split("-"))) for r in csv.DictReader(lines)
        ]
    published = """
        Liverpool 85 33 99, Manchester City 102 35 81, Manchester United 66 36 66, Chelsea 69 54 66,
        Leicester 67 41 62, Tottenham 61 47 59, Wolverhampton 51 40 59, Arsenal 56 48 56, Sheffield 39 39 54,
        Burnley 43 50 54, Southampton 51 60 52, Everton 44 56 49, Newcastle 38 58 44, Crystal Palace 31 50 43,
        Brighton 39 54 41, West Ham 49 62 39, Aston Villa 41 67 35, Bournemouth 40 65 34, Watford 36 64 34,
        Norwich 26 75 21"""
    for position, (row, line) in enumerate(zip(table(games).rows, published.split(","), strict=True), 1):
        name, *figures = line.strip().rsplit(maxsplit=3)
        assert name in row.team and (row.position, row.played) == (position, 38)
        assert [row.scored, row.conceded, row.points] == list(map(int, figures))
