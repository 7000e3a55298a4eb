"""Finding matches, and the alerts that outlast them, on SQLite and on Redis."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from scorewire import limits
from scorewire.journal import journal_at
from scorewire.journal.base import PAGE
from scorewire.journal.listing import MatchFilter
from scorewire.journal.replica import Replica
from scorewire.model import Alert, AlertKind, Sport, Status
from tests.support.records import Story, joined, store_all

NOON = datetime(2026, 6, 1, 12, tzinfo=UTC)
SPELLINGS = [
    ["Côte d'Ivoire", "CO\u0302TE  D\u2019IVOIRE"],
    ["Ants", " ants"],
    ["Ants B", "ants b"],
    ['"B/" 🏀', '"b/" 🏀'],
]
TEAM_OF = {name: number for number, names in enumerate(SPELLINGS) for name in names}
COMPETITIONS = [None, "cup", "cup-2"]


def hour(rng):
    return NOON + timedelta(hours=rng.randrange(12))


def changed_at_random(story, rng, start_order):
    return story.relist(
        status=rng.choice(list(Status)),
        sport=rng.choice(list(Sport)),
        start_order=start_order,
        teams=tuple(rng.choice(names) for names in rng.sample(SPELLINGS, 2)),
        competition=rng.choice(COMPETITIONS),
        started_at=hour(rng),
        scheduled_at=rng.choice([None, hour(rng)]),
    )


def is_wanted(match, wanted):
    time = match.scheduled_at or match.started_at
    return (
        match.status in wanted.statuses
        and (not wanted.sport or match.sport == wanted.sport)
        and (not wanted.competition or match.competition == wanted.competition)
        and (not wanted.team or TEAM_OF[wanted.team] in [TEAM_OF[team] for team in match.teams])
        and (wanted.since or time) <= time < (wanted.until or time + timedelta(1))
    )


@pytest.mark.parametrize("short_period", [0, 10_000])
async def test_every_filter_follows_any_change_of_a_match(store, following, monkeypatch, short_period):
    for module in ("redis", "sqlite"):
        monkeypatch.setattr(f"scorewire.journal.{module}.SHORT_PERIOD", short_period)
    rng = random.Random(short_period)
    stories = [Story(f"m{number}") for number in range(3 * PAGE)]
    changes = stories + rng.choices(stories, k=2 * PAGE)
    async with following(store) as (journal, _):
        await store_all(journal, *(changed_at_random(s, rng, n) for n, s in enumerate(changes, 1)))
        await store_all(journal, *(story.delete() for story in stories[:20]))
        matches = sorted((story.match for story in stories[20:]), key=lambda match: -match.start_order)
        for _ in range(60):
            wanted = MatchFilter(
                statuses=tuple(rng.sample(list(Status), rng.randint(1, 3))),
                sport=rng.choice([None, *Sport]),
                competition=rng.choice([None, *COMPETITIONS]),
                team=rng.choice([None, rng.choice(list(TEAM_OF))]),
                since=rng.choice([None, hour(rng)]),
                until=rng.choice([None, hour(rng)]),
            )
            expected = [match for match in matches if is_wanted(match, wanted)]
            assert await journal.all_matches(wanted) == expected
            before = rng.randrange(1, len(changes))
            assert (
                await journal.matches(wanted, before, 7)
                == [m for m in expected if m.start_order < before][:7]
            )
        assert await journal.all_matches(MatchFilter()) == matches
        overview = await journal.overview()
        finished = [match async for page in journal.finished(None, None) for _, match in page]
    for status, listed in zip(Status, (overview.scheduled, overview.live, finished), strict=True):
        assert set(listed) == {match for match in matches if match.status is status}


async def test_an_open_doubt_outlasts_any_number_of_later_alerts(store, following):
    def alert(story, number, **fields):
        match_id = story.match.id
        return Alert(f"{match_id}.{number}", match_id, None, AlertKind.DISAGREE, "They part.", NOON, **fields)

    old, deleted, noisy = Story("a", 1), Story("a-2", 2), Story("b", 3)
    kept, cleared, erased = (alert(s, n, at_stake=True) for s, n in [(old, 10), (old, 1), (deleted, 1)])
    async with following(store) as (journal, _):
        for story, doubts in (old, [kept, cleared]), (deleted, [erased]):
            await store_all(journal, story.start(), story.alert(*doubts), story.finish())
        await store_all(journal, old.alert(replace(cleared, cleared_at=NOON)), deleted.delete())
        noise = [noisy.alert(alert(noisy, n, cleared_at=NOON)) for n in range(2 * limits.RECENT_ALERTS + 1)]
        await store_all(journal, joined(*noise))
    async with journal_at(store) as journal:
        await journal.follow(replica := Replica(journal))
    assert [alert for alert in replica.alerts.all() if alert.match != "b"] == [kept]
