import csv

import pytest

from scorewire.competition.decider import Decider
from scorewire.competition.filling import fill, filling_for
from scorewire.competition.season import Season
from scorewire.errors import BadRequest
from scorewire.match.inputs import Begin, Confirm, Delete, Edit, Finish, Reopen, SetClock, Start
from scorewire.match.key_values import CompetitionSettings
from scorewire.match.places import MatchPlace, TablePlace, read_place
from scorewire.match.teams import checked_teams
from scorewire.model import AlertKind, Ending, Sport
from tests.support.league import League, LeagueProposal
from tests.support.needs import data_file


class Cup(League):
    """Fills the places after each command, as a node does."""

    def __init__(self):
        super().__init__()
        self.season, self.in_doubt = Season(CompetitionSettings("cup")), set()

    def enter(self, number, home, away, **more):
        start = Start(Sport.FOOTBALL, (home, away), True, competition="cup", number=number, **more)
        return self.do(f"m{number}", start)

    def play(self, number, *score, **more):
        self.do(f"m{number}", Begin())
        self.do(f"m{number}", Finish(score=score, **more))

    def amend(self, number, *score):
        self.do(f"m{number}", Finish(score=score, amend=True))

    def teams(self, number):
        return self[f"m{number}"].match.teams

    def warnings(self, number):
        return [alert.message for alert in self[f"m{number}"].health.doubts.values()]

    def questions(self):
        return list(Decider(self.season, self.in_doubt).questions())

    def do(self, match_id, command, by="admin"):
        self.season.put(match_id, super().do(match_id, command, by))
        self.fill()

    def fill(self):
        for match in list(self.season.with_places.values()):
            proposal = LeagueProposal(self, None)
            proposal.has_roster = True
            sides = Decider(self.season, self.in_doubt).sides(match)
            fill(proposal.draft(self[match.id]), filling_for(match, sides))
            self._store(proposal)
            self.season.put(match.id, self[match.id].match)


@pytest.fixture
def cup():
    cup = Cup()
    cup.enter(1, "Peru", "Chile", knockout=True)
    cup.enter(2, "Mali", "Togo", knockout=True)
    cup.enter(3, "Winner 1", "Loser m2")
    return cup


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("Winner Group A", TablePlace(1, "Group A")),
        ("runner-up  group B", TablePlace(2, "group B")),
        ("3rd Pool East", TablePlace(3, "Pool East")),
        ("12th", TablePlace(12, None)),
        ("Winner 49", MatchPlace(True, "49")),
        ("Loser semi-1", MatchPlace(False, "semi-1")),
        *((name, None) for name in ["Winner", "2nd XI", "1. FC Köln", "1st Avenue Rovers", "Winners Circle"]),
    ],
)
def test_what_names_a_place(name, place):
    assert read_place(name) == place


def test_only_tbd_may_play_itself_and_be_live_twice():
    league = League()
    for match_id in "ab":
        league.do(match_id, Start(Sport.FOOTBALL, checked_teams("TBD", "TBD")))
    with pytest.raises(BadRequest):
        checked_teams("Winner 1", "Winner 1")


def test_a_place_is_plain_text_outside_a_competition():
    league = League()
    plain = league.do("m", Start(Sport.FOOTBALL, ("Winner 1", "Peru"), True))
    assert (plain.places, plain.knockout) == (None, False)
    entered = league.do("m", Edit(competition="cup"))
    assert (entered.places, entered.knockout) == (("Winner 1", None), True)


@pytest.mark.parametrize(("year", "asked"), [(2018, [("Group H", ("Japan", "Senegal"))]), (2022, [])])
def test_a_world_cup_arrives_at_every_real_pairing_from_its_scores(year, asked):
    cup, questions = Cup(), []
    with data_file(f"fixtures/world-cup-{year}-fixtures.csv").open() as lines:
        for row in csv.DictReader(lines):
            cup.enter(int(row["Match"]), row["Home"], row["Away"], group=row["Group"] or None)
    with data_file(f"fixtures/world-cup-{year}-results.csv").open() as lines:
        for number, home, away, *figures in list(csv.reader(lines))[1:]:
            for question in cup.questions():
                questions.append((question.group, question.teams))
                cup.season.configure(CompetitionSettings("cup", order={"Group H": ("Japan", "Senegal")}))
                cup.fill()
            assert cup.teams(number) == (home, away)
            figures = [int(figure) for figure in figures if figure]
            cup.play(number, *figures[:2], shootout=tuple(figures[2:]) or None)
    assert (number, questions) == ("64", asked)


def test_a_table_decides_its_places_when_its_last_match_has_finished():
    cup = Cup()
    for number, teams in enumerate(["AB", "AC", "BC"], 1):
        cup.enter(number, *teams)
    cup.enter(4, "1st", "2nd")
    cup.play(1, 1, 0)
    cup.play(2, 1, 0)
    assert cup.teams(4) == ("1st", "2nd") and not cup.questions()
    cup.do("m3", Finish(ending=Ending.CANCELLED))
    assert cup.teams(4) == ("A", "2nd") and [q.teams for q in cup.questions()] == [("B", "C")]
    assert cup.season.competition().groups[0].advancing == (1, 2)


def test_a_second_group_stage_has_a_table_of_its_own():
    cup = Cup()
    cup.enter(1, "A", "B", group="1")
    cup.enter(2, "Winner Group 1", "C", group="X")
    cup.enter(3, "1st", "2nd", group="X")
    cup.play(1, 0, 1)
    cup.play(2, 0, 1)
    assert (cup.teams(2), cup.teams(3)) == (("B", "C"), ("C", "B"))


def test_a_changed_result_decides_again_or_empties(cup):
    cup.play(1, 1, 1, shootout=(4, 5))
    cup.play(2, 2, 0)
    assert cup.teams(3) == ("Chile", "Togo")
    cup.amend(2, 0, 2)
    cup.do("m1", Reopen())
    assert cup.teams(3) == ("Winner 1", "Mali")
    cup.do("m2", Delete())
    assert cup.teams(3) == ("Winner 1", "Loser m2")
    edits = [(r.by, r.input.note) for r in cup.records if r.subject == "m3" and isinstance(r.input, Edit)]
    assert edits[:2] == [(None, "Winner 1 is Chile."), (None, "Loser m2 is Togo.")]


@pytest.mark.parametrize(("score", "ending"), [((1, 1), None), ((2, 0), Ending.ABANDONED)])
def test_a_level_or_abandoned_knock_out_sends_nobody_on(cup, score, ending):
    cup.play(1, *score, ending=ending)
    assert cup.teams(3)[0] == "Winner 1" and [q.match for q in cup.questions()] == ["m1"]


def test_a_result_with_an_open_alert_sends_nobody_on(cup):
    cup.in_doubt.add("m1")
    cup.play(1, 1, 0)
    assert cup.teams(3)[0] == "Winner 1" and "open alert" in cup.questions()[0].message
    cup.in_doubt.clear()
    cup.fill()
    assert cup.teams(3)[0] == "Peru" and not cup.questions()


def test_a_persons_name_stays_and_names_that_are_only_sent_again_do_not(cup):
    cup.play(1, 1, 0)
    cup.play(2, 1, 0)
    cup.do("m3", Edit(("Winner 1", "Togo")))
    assert cup.teams(3) == ("Peru", "Togo")
    cup.do("m3", Edit(("Ghana", "Togo")))
    cup.amend(1, 0, 1)
    cup.amend(2, 0, 1)
    assert cup.teams(3) == ("Ghana", "Mali")


def test_swapped_sides_keep_their_places(cup):
    cup.play(1, 1, 0)
    cup.do("m3", Edit(("Loser m2", "Peru")))
    cup.amend(1, 0, 1)
    cup.play(2, 1, 0)
    assert cup.teams(3) == ("Togo", "Chile")


def test_a_live_match_gets_its_team_while_one_of_that_name_plays_elsewhere(cup):
    cup.do("m3", Begin())
    cup.play(1, 1, 1)
    cup.do("juniors", Start(Sport.FOOTBALL, ("Peru", "Ghana")))
    cup.amend(1, 2, 1)
    assert cup.teams(3)[0] == "Peru"


def test_a_match_that_was_played_before_its_place_was_decided_is_still_asked_about(cup):
    cup.enter(4, "Winner 3", "Ghana")
    cup.play(1, 1, 1)
    cup.play(3, 1, 0)
    assert [question.match for question in cup.questions()] == ["m1"]
    cup.do("m3", Confirm())
    assert {question.match for question in cup.questions()} == {"m1", "m3"}


def test_a_table_decides_nothing_while_a_result_in_it_has_no_team():
    cup = Cup()
    cup.enter(1, "A", "B")
    cup.enter(2, "TBD", "A")
    cup.enter(3, "1st", "C")
    cup.play(1, 1, 0)
    cup.play(2, 5, 0)
    assert (cup.teams(3)[0], [question.match for question in cup.questions()]) == ("1st", ["m2"])
    cup.do("m2", Edit(("B", "A")))
    assert cup.teams(3)[0] == "B"


def test_a_review_of_places_leaves_other_fixture_alerts_alone(cup):
    cup.play(1, 1, 0)
    cup.do("m3", Begin())
    cup.amend(1, 0, 1)
    (warning,) = cup.warnings(3)
    proposal = LeagueProposal(cup, None)
    draft = proposal.draft(cup["m3"])
    draft.add(SetClock(False))
    draft.raise_doubt(AlertKind.FIXTURE, f"{warning} So says a court.")
    cup._store(proposal)
    cup.amend(1, 1, 0)
    assert cup.warnings(3) == [f"{warning} So says a court."]


def test_a_match_that_started_before_its_place_was_decided_gets_its_team(cup):
    cup.do("m3", Begin())
    cup.play(1, 1, 0)
    assert cup.teams(3) == ("Peru", "Loser m2") and not cup.warnings(3)


def test_a_started_match_keeps_its_teams_and_warns_for_as_long_as_they_are_wrong(cup):
    cup.play(1, 1, 0)
    cup.do("m3", Begin())
    for _ in range(2):
        cup.amend(1, 0, 1)
        (warning,) = cup.warnings(3)
        assert cup.teams(3)[0] == "Peru" and "Winner 1 is now Chile, not Peru." in warning
        cup.amend(1, 1, 0)
        assert not cup.warnings(3)


@pytest.mark.parametrize("how", ["acknowledged", "confirmed"])
def test_a_warning_that_a_person_has_dealt_with_is_not_given_again(cup, how):
    cup.play(1, 1, 0)
    cup.play(3, 1, 0)
    cup.amend(1, 0, 1)
    (alert,) = cup.doubts("m3")
    if how == "confirmed":
        cup.do("m3", Confirm())
    else:
        cup.acknowledge(alert)
    cup.play(2, 1, 0)
    assert not cup.warnings(3)


def test_places_that_cannot_be_filled_are_asked_about(cup):
    cup.enter(4, "Winner 77", "Winner Group Z")
    cup.enter(5, "Winner 1", "Peru")
    cup.play(1, 1, 0)
    assert cup.teams(5) == ("Winner 1", "Peru")
    messages = " ".join(question.message for question in cup.questions())
    assert all(words in messages for words in ["number or id 77", "no group", "Peru would play itself"])
