"""What every journal guarantees. Each test runs on SQLite and on Redis."""

import asyncio

from msgspec.structs import replace

from scorewire import limits
from scorewire.journal.base import PAGE, Overview
from scorewire.journal.listing import MatchFilter
from scorewire.model import Sport
from tests.support.records import Story, joined, store_all, unplaced


async def test_a_new_store_is_empty(store, following):
    async with following(store) as (journal, listener):
        assert listener.overviews == [Overview(0, "", "", 0, [], [], [], [], [], [])]
        assert await journal.scan(0) == await journal.history("a", 0, 0) == []
        assert await journal.all_matches(MatchFilter()) == []


async def test_the_follower_has_a_record_by_the_time_it_is_acknowledged(store, following):
    story = Story("a")
    async with following(store) as (journal, listener):
        for step in (story.start, story.junk, story.finish):
            assert await journal.append(step())
            assert listener.records == story.records
            assert (journal.position, journal.tag) == (len(story.records), story.records[-1].tag)


async def test_appends_are_stored_in_calling_order_and_read_back_in_pages(store, following):
    stories = [Story("a", 1), Story("b", 2)]
    appends = [story.junk(f"line {n}") for n in range(PAGE + 10) for story in stories]
    records = [append.records[0] for append in appends]
    async with following(store) as (journal, listener):
        await store_all(journal, *appends)
        assert listener.records == records
    async with following(store) as (journal, _):
        assert unplaced(await journal.scan(3)) == records[3 : 3 + PAGE]
        assert unplaced(await journal.scan(2 * PAGE)) == records[2 * PAGE :]
        assert unplaced(await journal.history("b", 0, journal.position)) == stories[1].records[:PAGE]
        assert unplaced(await journal.history("b", PAGE, journal.position)) == stories[1].records[PAGE:]
        assert unplaced(await journal.history("b", 1, until=7)) == stories[1].records[1:3]


async def test_any_text_is_read_back_as_it_was_stored(store, following):
    story = Story("a")
    text = "\0 \\ \" ' %s ]] ,{} \n \u2028 é 🏀"
    async with following(store) as (journal, _):
        await store_all(journal, story.start(), story.junk(text), story.rename('A "B" \\u0000/', "Ø's 🏀"))
        assert unplaced(await journal.scan(0)) == story.records
        assert await journal.all_matches(MatchFilter()) == [story.match]


async def test_of_two_appends_after_one_record_the_first_wins_and_the_other_leaves_nothing(store, following):
    winner, loser, other = Story("a"), Story("a"), Story("b", 2)
    async with following(store) as (journal, listener):
        await store_all(journal, winner.start())
        loser.start()
        loser.records[:] = winner.records
        group = [winner.score(1, 0), joined(loser.score(0, 1), loser.finish()), other.start()]
        assert await asyncio.gather(*map(journal.append, group)) == [True, False, True]
        assert listener.records == unplaced(await journal.scan(0)) == winner.records + other.records
        assert await journal.all_matches(MatchFilter(statuses=("live",))) == [other.match, winner.match]


async def test_an_append_that_names_the_roster_loses_only_to_a_change_of_the_roster(store, following):
    a, b, c = Story("a", 1), Story("b", 2), Story("c", 2)
    async with following(store) as (journal, _):
        assert await journal.append(replace(a.start(), roster_tag=""))
        known = journal.roster_tag
        group = [a.score(1, 0), replace(b.start(), roster_tag=known), replace(c.start(), roster_tag=known)]
        assert await asyncio.gather(*map(journal.append, group)) == [True, True, False]
        for number, change in enumerate((lambda: a.rename("X", "Y"), a.finish, a.reopen)):
            late = replace(Story(f"late-{number}", 3).start(), roster_tag=journal.roster_tag)
            await store_all(journal, change())
            assert not await journal.append(late)


async def test_a_caller_that_gives_up_costs_the_others_nothing(store, following):
    a, b = Story("a", 1), Story("b", 2)
    async with following(store) as (journal, listener):
        journal.append(a.start()).cancel()
        assert await journal.append(b.start())
        assert listener.records == unplaced(await journal.scan(0))


async def test_the_overview_is_the_state_at_the_end_of_the_log(store, following):
    a, b, c, d = (Story(name, order) for order, name in enumerate("abcd", 1))
    async with following(store) as (journal, _):
        await store_all(journal, a.start(), b.start(), c.start(), d.start(), a.junk(), d.finish())
        await store_all(journal, b.finish(), joined(c.finish(), c.reopen()), d.rename("X", "Y"))
        await store_all(journal, a.score(3, 1), c.junk())
    async with following(store) as (_, listener):
        (overview,) = listener.overviews
    assert (overview.position, overview.last_start_order) == (12, 4)
    assert (overview.tag, overview.roster_tag) == (c.records[-1].tag, d.records[-1].tag)
    assert sorted(overview.live, key=lambda match: match.id) == [a.match, c.match]
    assert overview.finished == [d.match, b.match]
    assert overview.anomalies == [*a.records[1].anomalies, *c.records[-1].anomalies]


async def test_the_overview_does_not_grow_with_the_history(store, following):
    stories = [Story(f"m{n}", n) for n in range(1, limits.RECENT_ANOMALIES + 20)]
    async with following(store) as (journal, _):
        await store_all(journal, *(joined(story.start(), story.junk(), story.finish()) for story in stories))
        overview = await journal.overview()
    assert overview.finished == [story.match for story in stories[-limits.RECENTLY_FINISHED :]]
    assert overview.anomalies == [s.records[1].anomalies[0] for s in stories[-limits.RECENT_ANOMALIES :]]


async def test_matches_are_filtered_and_paged_with_the_latest_started_first(store, following):
    stories = [Story(f"m{n}", n, Sport.BASKETBALL if n % 2 else Sport.FOOTBALL) for n in range(1, 13)]
    async with following(store) as (journal, _):
        await store_all(journal, *(story.start() for story in stories))
        await store_all(journal, *(story.finish() for story in stories[2::3]))

        async def orders(status=None, sport=None, before=None, limit=100):
            wanted = MatchFilter(statuses=(status,) if status else ("live", "finished"), sport=sport)
            return [match.start_order for match in await journal.matches(wanted, before, limit)]

        assert await orders(limit=5) == [12, 11, 10, 9, 8]
        assert await orders(before=8, limit=3) == [7, 6, 5]
        assert await orders(before=2**53, limit=1) == [12]
        assert await orders("finished") == [12, 9, 6, 3]
        assert await orders(sport="basketball", before=7) == [5, 3, 1]
        assert await orders("live", "football") == [10, 8, 4, 2]


async def test_a_deletion_leaves_one_record_and_moves_no_other(store, following):
    gone, kept = Story("gone", 2), Story("kept", 1)
    async with following(store) as (journal, _):
        await store_all(journal, kept.start(), gone.start(), gone.junk(), kept.score(1, 0), gone.finish())
        await store_all(journal, gone.delete())
        assert not await journal.append(Story("gone").start())
    async with following(store) as (journal, listener):
        assert [(record.position, record.subject) for record in await journal.scan(0)] == [
            (1, "kept"),
            (4, "kept"),
            (6, "gone"),
        ]
        assert unplaced(await journal.history("gone", 0, 6)) == gone.records[-1:]
        assert await journal.all_matches(MatchFilter()) == [kept.match]
        assert [page async for page in journal.finished(None, None)] == []
    (overview,) = listener.overviews
    assert (overview.finished, overview.anomalies, overview.last_start_order) == ([], [], 2)


async def test_pages_of_the_log_keep_deletions_in_their_places(store, following):
    """Deletions come first among other records, and then in a run that is longer than a page."""
    kept = Story("kept", 1)
    gone = [Story(f"gone{number}", number) for number in range(2, 2 * PAGE + 10)]
    async with following(store) as (journal, _):
        await store_all(journal, *(story.start() for story in gone))
        mixed = [record for story in gone[:PAGE] for record in (story.delete(), kept.junk())]
        expected = [*mixed, *(story.delete() for story in gone[PAGE:]), kept.junk()]
        await store_all(journal, *expected)
        read = await journal.scan(0)
        while page := await journal.scan(read[-1].position):
            assert len(read) % PAGE == 0
            read += page
    assert [record.position for record in read] == list(range(len(gone) + 1, len(gone) + len(expected) + 1))


async def test_finished_matches_are_paged_by_the_time_of_their_last_finish(store, following):
    stories = [Story(f"m{n}", n) for n in range(1, PAGE + 10)]
    async with following(store) as (journal, _):
        await store_all(journal, *(joined(story.start(), story.finish()) for story in stories))
        await store_all(journal, stories[0].reopen(), stories[0].finish(), stories[1].reopen())

        async def between(since, until):
            return [match.id async for page in journal.finished(since, until) for _, match in page]

        assert await between(None, None) == [story.match.id for story in [*stories[2:], stories[0]]]
        assert await between(stories[4].records[-1].at, stories[6].records[-1].at) == ["m5", "m6"]
