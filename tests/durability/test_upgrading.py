"""Real servers of each earlier release, before and beside today's."""

import contextlib
import sqlite3

import pytest

from tests.support.calls import call, finish, get, ok, refused, send, steady_items
from tests.support.stores import as_known_to, everything, play_an_evening, post_item, refusal_to_serve, run
from tests.support.viewer import Viewer

ITEMS = steady_items(3)
UNAVAILABLE = (503, "unavailable")

pytestmark = pytest.mark.extended


@pytest.fixture
def serve_old(serve, old_release):
    def start(store):
        server = serve(store=store, env=old_release.env)
        assert server.http.get("/api/alerts").status_code == {1: 404, 2: 200}[old_release.format]
        assert "competition" not in server.http.get("/api/openapi.json").text
        return server

    return start


async def test_what_was_published_stays_and_old_cursors_resume(store, serve, serve_old):
    old, ids = serve_old(store), ["sample", "rough", "late", "cup"]
    ahead, behind = ([Viewer(match_id) for match_id in ids] for _ in range(2))
    async with contextlib.AsyncExitStack() as stack:
        for viewer in ahead + behind:
            await stack.enter_async_context(viewer.connected(old))
        play_an_evening(old)
        told = everything(old)
        for viewer, laggard in zip(ahead, behind, strict=True):
            await viewer.reach(told[f"/api/matches/{viewer.match_id}"]["seq"])
            await laggard.reach(viewer.seq // 2)
    old.kill()

    new = serve(store=store)
    assert "Migrating" in new.log
    assert as_known_to(told, everything(new)) == told
    for viewer, laggard in zip(ahead, behind, strict=True):
        async with laggard.connected(new):
            assert laggard.first["type"] == "resumed"
            await laggard.reach(viewer.seq)
        assert as_known_to(viewer.updates, laggard.updates) == viewer.updates

    assert "late" in new.http.get("/api/results.csv").text
    assert [(source["matches"], source["source"]) for source in get(new, "/api/report")["sources"]] == [
        (3, None)
    ]
    ok(call(new, "DELETE", "rough"))
    assert sum(ok(call(new, "POST", "late/reopen"))["score"]) == 142
    told = everything(new)
    new.restart()
    assert everything(new) == told and new.log.count("Migrated") == 1


def test_a_backup_by_the_new_release_leaves_the_old_one_serving(store, serve, serve_old, tmp_path):
    old, file = serve_old(store), tmp_path / "backup.jsonl"
    play_an_evening(old)
    told = everything(old)
    assert run("export", file, "--store", store).returncode == 0
    old.restart()
    assert send(old, "after", ITEMS[0])[0]["verdict"] == "accepted"
    assert run("import", file, "--store", tmp_path / "copy.db").returncode == 0
    assert as_known_to(told, everything(serve(store=tmp_path / "copy.db"))) == told


def test_a_sqlite_file_is_not_migrated_under_an_old_server_nor_opened_by_one_after(
    serve, serve_old, old_release, tmp_path
):
    old = serve_old(file := tmp_path / "store.db")
    send(old, "a", ITEMS[0])
    assert "in use by another scorewire" in refusal_to_serve(file)
    with contextlib.closing(sqlite3.connect(file)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (old_release.format,)
    old.stop()
    serve(store=file).stop()
    before = file.read_bytes()
    assert "from a newer release" in refusal_to_serve(file, old_release.env)
    assert file.read_bytes() == before


@pytest.mark.parametrize("first_write", ["before the new node", "by the old node", "by the new node"])
def test_an_old_node_can_write_nothing_once_a_new_one_has_the_store(
    redis, serve, serve_old, old_release, first_write
):
    old = serve_old(redis.url)
    if first_write == "before the new node":
        send(old, "a", ITEMS[0])
    new = serve(store=redis.url)
    if first_write != "before the new node":
        send(old if first_write == "by the old node" else new, "a", ITEMS[0])
    assert get(new, "/api/matches/a")["seq"] == 1
    before = redis.dump()
    for _ in range(2):
        assert refused(post_item(old, "a", ITEMS[1])) == refused(post_item(old, "b", ITEMS[0])) == UNAVAILABLE
        assert refused(call(old, "POST", "a/finish")) == refused(old.http.get("/readyz")) == UNAVAILABLE
    assert refusal_to_serve(redis.url, old_release.env)
    assert redis.dump() == before
    assert send(new, "a", ITEMS[1])[0]["seq"] == 2


def test_a_running_node_migrates_a_redis_that_comes_back_from_an_old_backup(redis, serve, serve_old):
    old = serve_old(redis.url)
    send(old, "a", ITEMS[0])
    finish(old, "a")
    old.stop()
    backup, new = redis.dump(), serve(store=redis.url)
    ok(call(new, "DELETE", "a"))
    redis.go_back_to(backup)
    assert get(new, "/api/matches/a")["status"] == "finished"
    assert len(new.http.get("/api/results.csv").text.splitlines()) == 2
