"""Migrating the fixtures of each older format: what it indexes, and that it survives a kill."""

import contextlib
import itertools
import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from redis.asyncio import Redis

from scorewire.journal import journal_at
from scorewire.journal.listing import MatchFilter, time_of
from scorewire.journal.replica import Replica
from tests.durability.stored_versions import fill_redis
from tests.support.timing import PATIENCE

pytestmark = pytest.mark.parametrize(
    "old", [Path(__file__).with_name(f"version_{n}") for n in (1, 2)], ids=["from 1", "from 2"]
)


async def contents(store):
    """All that the store's indexes say, which is checked against its records."""
    async with journal_at(str(store)) as journal:
        await journal.follow(Replica(journal))
        records = await journal.scan(0)
        matches = list({record.subject: record.match for record in records if record.match}.values())
        matches.sort(key=lambda match: -match.start_order)
        assert len(matches) > 3 and await journal.all_matches(MatchFilter()) == matches
        for match in matches:
            team, since = match.teams[1], time_of(match)
            of_team = await journal.all_matches(MatchFilter(team=f" {team.upper()}"))
            assert of_team == [other for other in matches if team in other.teams]
            of_time = await journal.all_matches(MatchFilter(since=since, until=since + timedelta(0, 0, 1)))
            assert of_time == [other for other in matches if time_of(other) == since]
        finished = [finish async for page in journal.finished(None, None) for finish in page]
        assert {match for _, match in finished} == {match for match in matches if match.status == "finished"}
        assert [at for at, _ in finished] == sorted(at for at, _ in finished)
        overview = await journal.overview()
        overview.key_values.sort(key=lambda record: record.position)
        return records, overview, finished


async def test_a_migration_of_sqlite_that_is_killed_anywhere_finishes_at_the_next_start(old, tmp_path):
    script, file = Path(__file__).with_name("killed_migrations.py"), old / "store.db"
    subprocess.run([sys.executable, script, file, tmp_path], check=True, timeout=3 * PATIENCE)
    killed = list(tmp_path.glob("*.db"))
    expected = await contents(shutil.copy(file, tmp_path / "undisturbed"))
    assert len(killed) > 20
    for store in killed:
        assert await contents(store) == expected


class Killed(BaseException):
    pass


async def test_a_migration_of_redis_that_ends_after_any_call_finishes_at_the_next_start(
    old, redis, monkeypatch
):
    """Each call is atomic, so a node's death can leave Redis in no other states."""
    redis.client.config_set("hash-max-ziplist-entries", 0)  # Or a scan would give all matches at once.
    fill_redis(redis, old)
    unmigrated = redis.dump()
    expected, execute, left_unfinished = await contents(redis.url), Redis.execute_command, 0

    async def execute_or_die(client, command, *arguments, **options):
        if len(calls) == allowed:
            raise Killed
        calls.append(command)
        return await execute(client, command, *arguments, **options)

    for allowed in itertools.count():  # noqa: B007
        redis.go_back_to(unmigrated)
        redis.client.script_flush()  # Or later rounds would need fewer calls, and so skip states.
        calls = []
        with monkeypatch.context() as patch, contextlib.suppress(Killed):
            patch.setattr("scorewire.journal.redis.PAGE", 1)
            patch.setattr(Redis, "execute_command", execute_or_die)
            async with journal_at(redis.url):
                break
        left_unfinished += redis.client.hexists("scorewire:meta", "reindexing")
        assert await contents(redis.url) == expected
        assert not redis.client.keys("scorewire:list:*")
    # Before each page's scan, before its reindexing, and before the end. Redis splits the pages at random.
    assert left_unfinished == 2 * calls.count("HSCAN") + 1
    assert left_unfinished > 3, "the migration took only one page"
