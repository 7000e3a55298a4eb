import asyncio
import codecs
import json
import os
import pty
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from msgspec.structs import replace

from scorewire.errors import BadRequest, ScorewireError, Unavailable
from scorewire.journal import journal_at
from scorewire.journal.archive import export_store, import_store
from scorewire.journal.base import PAGE
from tests.support.calls import call, get, make_token, metric_reaches, ok, refused, send, steady_items
from tests.support.process import SCOREWIRE, clean_environment
from tests.support.records import Story, store_all
from tests.support.stores import everything, play_an_evening, post_item, refusal_to_serve, run
from tests.support.viewer import Viewer

RECORDS = 3 * PAGE + 2


def quietly(done, total):
    pass


class Interruption(Exception):
    pass


def interrupt(done, total):
    raise Interruption


@pytest.fixture
async def source(tmp_path, following):
    a, b = Story("a", 1), Story("b", 2)
    async with following(path := str(tmp_path / "source.db")) as (journal, _):
        await store_all(journal, a.start(), *(a.junk("é\u2028") for _ in range(RECORDS - 2)), b.start())
    return path


@pytest.fixture
async def archive(source, tmp_path):
    await export_store(source, path := tmp_path / "backup.jsonl", quietly)
    return path


async def exported(store, folder):
    await export_store(store, folder / "again.jsonl", quietly)
    return (folder / "again.jsonl").read_bytes()


async def size_of(store):
    async with journal_at(store) as journal:
        return (await journal.overview()).position


async def test_a_running_store_goes_to_redis_and_back_with_its_cursors(redis, serve, tmp_path):
    stores = [tmp_path / "first.db", redis.url, tmp_path / "last.db"]
    server, viewer = serve(store=stores[0]), Viewer("late")
    async with viewer.connected(server):
        play_an_evening(server)
        await viewer.reach(5)
    for origin, target in pairwise(stores):
        told, file = everything(server), tmp_path / "move.jsonl"
        assert run("export", file, "--store", origin).returncode == 0
        count = len(file.read_bytes().splitlines()) - 1
        assert f"Imported {count} records" in run("import", file, "--store", target).stderr
        server = serve(store=target)
        assert everything(server) == told
        assert get(server, "/api/matches/junk/items")["items"][0]["item"] == "null"
        async with viewer.connected(server):
            assert viewer.first["type"] == "resumed"
            await viewer.reach(viewer.seq + 5)
    assert sum(ok(server.http.post("/api/matches/late/reopen"))["score"]) == 142


async def test_an_export_takes_in_what_is_written_and_deleted_while_it_runs(store, serve, tmp_path):
    server, file, copy = serve(store=store), tmp_path / "backup.jsonl", str(tmp_path / "copy.db")
    send(server, "a", *steady_items(PAGE + 10))
    send(server, "b", *steady_items(3))

    def write_meanwhile(done, total):
        if done == PAGE:
            ok(server.http.delete("/api/matches/a"))
            send(server, "c", *steady_items(3))

    assert await export_store(store, file, write_meanwhile) == await import_store(copy, file, quietly)
    assert everything(serve(store=copy)) == everything(server)
    assert [match["id"] for match in everything(server)["matches"]] == ["c", "b"]


async def test_an_export_succeeds_while_items_arrive(store, serve, tmp_path):
    server, counts = serve(store=store), set()
    send(server, "a", *steady_items(1))
    with ThreadPoolExecutor(1) as pool:
        feed = pool.submit(lambda: [send(server, "a", item) for item in steady_items(300)])
        while not feed.done():
            counts.add(await export_store(store, tmp_path / "backup.jsonl", quietly))
    assert feed.result() and len(counts) > 1


async def test_an_export_that_is_killed_does_not_spoil_another_to_the_same_file(source, archive):
    whole = archive.read_bytes()
    killed_at_its_first_page = (
        "import asyncio, os, pathlib, sys; from scorewire.journal.archive import export_store;"
        "asyncio.run(export_store(sys.argv[1], pathlib.Path(sys.argv[2]), lambda *_: os._exit(9)))"
    )

    def run_another(done, total):
        if done == 2 * PAGE:
            command = [sys.executable, "-c", killed_at_its_first_page, source, archive]
            assert subprocess.run(command).returncode == 9
            assert archive.read_bytes() == whole

    await export_store(source, archive, run_another)
    assert archive.read_bytes() == whole


async def test_an_interrupted_import_is_finished_by_running_it_again(store, archive, tmp_path):
    with pytest.raises(Interruption):
        await import_store(store, archive, interrupt)
    assert "Run the same `scorewire import` again" in refusal_to_serve(store)
    assert "import" in run("export", tmp_path / "part.jsonl", "--store", store).stderr
    assert await import_store(store, archive, quietly) == RECORDS - PAGE
    assert await import_store(store, archive, quietly) == 0
    assert await exported(store, tmp_path) == archive.read_bytes()


async def test_a_later_export_adds_what_is_new(store, source, archive, following, tmp_path):
    await import_store(store, archive, quietly)
    async with following(source) as (journal, _):
        await store_all(journal, Story("c", 3).start())
    await export_store(source, archive, quietly)
    assert await import_store(store, archive, quietly) == 1
    assert await exported(store, tmp_path) == archive.read_bytes()


@pytest.mark.parametrize("own_records", [1, RECORDS + 1])
async def test_a_store_with_matches_of_its_own_takes_no_import(store, archive, following, own_records):
    story = Story("own")
    async with following(store) as (journal, _):
        await store_all(journal, *(story.junk() for _ in range(own_records)))
    with pytest.raises(BadRequest, match="matches of its own"):
        await import_store(store, archive, quietly)
    assert await size_of(store) == own_records


async def test_a_running_node_takes_no_write_during_an_import_and_then_has_all_of_it(redis, serve, archive):
    server, answers = serve(store=redis.url), []

    def write_meanwhile(done, total):
        answers.append(refused(post_item(server, "rival", *steady_items(1))))

    await import_store(redis.url, archive, write_meanwhile)
    assert set(answers) == {(503, "unavailable")}
    await metric_reaches(server, "scorewire_store_available", 1)
    send(server, "rival", *steady_items(1))
    assert [match["id"] for match in get(server, "/api/matches")["matches"]] == ["rival", "b", "a"]


async def test_an_import_stores_nothing_after_a_record_that_it_has_not_seen(redis, following):
    async with following(redis.url) as (node, _), journal_at(redis.url) as importer:
        await store_all(node, Story("rival").start())
        assert not await importer.restore([replace(Story("a").start().records[0], position=1)], after=0)
        assert not await importer.is_importing()


DAMAGE = {
    "empty": (lambda lines: [], "not a file from"),
    "no header": (lambda lines: lines[1:], "not a file from"),
    "cut at a line": (lambda lines: lines[:-1], f"holds {RECORDS - 1} of its {RECORDS} records"),
    "cut in a line": (lambda lines: [*lines[:300], lines[300][:50]], "Line 301 .* is damaged"),
    "a line lost": (lambda lines: lines[:9] + lines[10:], "Line 10 .* out of order"),
    "a line twice": (lambda lines: lines[:10] + lines[9:], "Line 11 .* out of order"),
    "matches reordered": (lambda lines: [lines[0], lines[-1], *lines[1:-1]], "Line 3 .* out of order"),
    "a digit changed": (lambda lines: [*lines[:-1], lines[-1].replace(b"[0,0]", b"[0,1]")], "has changed"),
    "UTF-16": (lambda lines: [b"".join(lines).decode().encode("utf-16")], "not UTF-8"),
    "newer": (lambda lines: [b'{"format":"scorewire","version":4}\n', *lines[1:]], "newer release"),
}


@pytest.mark.parametrize(("damage", "message"), DAMAGE.values(), ids=DAMAGE)
async def test_a_damaged_file_is_refused_before_the_store_is_touched(archive, tmp_path, damage, message):
    archive.write_bytes(b"".join(damage(archive.read_bytes().splitlines(keepends=True))))
    with pytest.raises(ScorewireError, match=message):
        await import_store(str(tmp_path / "target.db"), archive, quietly)
    assert not list(tmp_path.glob("target*"))


async def test_a_file_that_went_through_a_windows_editor_imports_the_same(archive, tmp_path):
    clean, target = archive.read_bytes(), str(tmp_path / "target.db")
    archive.write_bytes(codecs.BOM_UTF8 + clean.replace(b"\n", b"\r\n") + b"\r\n")
    await import_store(target, archive, quietly)
    assert await exported(target, tmp_path) == clean


async def test_a_failed_export_keeps_the_backup_before_it(source, archive, tmp_path):
    before = archive.read_bytes()
    with pytest.raises(Interruption):
        await export_store(source, archive, interrupt)
    assert archive.read_bytes() == before
    assert list(tmp_path.glob("backup*")) == [archive]


async def test_an_empty_store_does_not_replace_a_backup(store, archive):
    before = archive.read_bytes()
    assert await size_of(store) == 0
    with pytest.raises(ScorewireError, match="empty"):
        await export_store(store, archive, quietly)
    assert archive.read_bytes() == before


async def test_an_export_replaces_only_an_earlier_part_of_the_same_history(store, serve, tmp_path):
    server, nightly, weekly = serve(store=store), tmp_path / "nightly.jsonl", tmp_path / "weekly.jsonl"
    send(server, "a", *steady_items(3))
    await export_store(store, weekly, quietly)
    send(server, "b", *steady_items(3))
    await export_store(store, nightly, quietly)
    before, restored, emptied = nightly.read_bytes(), str(tmp_path / "restored.db"), str(tmp_path / "new.db")
    await import_store(restored, weekly, quietly)
    for other in (restored, emptied):
        other_server = serve(store=other)
        for count in (1, 20):
            send(other_server, "c", *steady_items(count))
            with pytest.raises(BadRequest, match="holds records that this store lacks"):
                await export_store(other, nightly, quietly)
    assert list(tmp_path.glob("nightly*")) == [nightly] and nightly.read_bytes() == before
    ok(call(server, "DELETE", "b"))  # With the backup's last record.
    await export_store(store, nightly, quietly)
    assert b'"delete"' in nightly.read_bytes()


def test_a_backup_goes_through_pipes_and_takes_the_redis_options(redis, archive):
    options = {"env": {"SCOREWIRE_STORE": redis.url, "SCOREWIRE_REDIS_OPTIONS": "prefix=league"}}
    assert f"Imported {RECORDS}" in run("import", "-", input=archive.read_text(), **options).stderr
    assert redis.client.exists("league:records")
    done = run("export", "-", **options)
    assert (done.returncode, done.stdout, done.stderr) == (0, archive.read_text(), "")


def test_an_import_lists_the_tokens_that_it_brings_back(serve, tmp_path):
    server, file = serve(store=tmp_path / "first.db", token="secret"), tmp_path / "backup.jsonl"
    for name in ("revoked-before", "revoked-after"):
        make_token(server, name, "operator")
    ok(call(server, "DELETE", "/api/tokens/revoked-before"))
    run("export", file, "--store", tmp_path / "first.db")
    ok(call(server, "DELETE", "/api/tokens/revoked-after"))
    said = run("import", file, "--store", tmp_path / "second.db").stderr
    assert "revoked-after (operator" in said and "token revoke" in said and "revoked-before" not in said


async def test_an_export_fails_if_redis_changes_its_history_meanwhile(redis, archive, following, tmp_path):
    await import_store(redis.url, archive, quietly)
    other = Story("other")
    async with following(f"{redis.url}/1") as (journal, _):
        await store_all(journal, *(other.junk() for _ in range(RECORDS)))

    def swap(done, total):
        if done == PAGE:
            redis.client.swapdb(0, 1)

    with pytest.raises(Unavailable, match="lost history"):
        await export_store(redis.url, tmp_path / "mixed.jsonl", swap)
    assert not list(tmp_path.glob("mixed*"))


async def test_an_export_replaces_nothing_but_an_export(source, tmp_path):
    notes, pipe = tmp_path / "notes.txt", tmp_path / "pipe"
    notes.write_text("Mine.\n")
    os.mkfifo(pipe)
    for path in (notes, pipe, tmp_path, tmp_path / "source.db"):
        before = path.stat()
        with pytest.raises(BadRequest):
            await export_store(source, path, quietly)
        assert (path.stat().st_ino, path.stat().st_size) == (before.st_ino, before.st_size)


async def test_an_export_to_a_link_goes_where_it_points(source, archive, tmp_path):
    link, target = tmp_path / "latest.jsonl", tmp_path / "monday.jsonl"
    link.symlink_to(target)
    await export_store(source, link, quietly)
    assert link.is_symlink() and target.read_bytes() == archive.read_bytes()


def test_a_wrong_path_is_told_in_one_line_and_makes_no_file(archive, tmp_path):
    before = set(tmp_path.iterdir())
    for arguments, message in [
        (["export", "new.jsonl", "--store", "typo.db"], "typo.db is not a file"),
        (["import", "typo.jsonl"], "typo.jsonl: No such file"),
        (["import", "/dev/stdin"], "not a plain file"),
    ]:
        done = run(*arguments, cwd=tmp_path, input=archive.read_text())
        assert done.returncode and message in done.stderr and done.stderr.count("\n") == 1
    assert set(tmp_path.iterdir()) == before


async def test_a_terminal_shows_the_progress(archive, tmp_path):
    screen, terminal = pty.openpty()
    command = [*SCOREWIRE, "import", archive, "--store", tmp_path / "target.db"]
    shown = b""
    with subprocess.Popen(command, stderr=terminal, env=clean_environment(TERM="xterm")):
        os.close(terminal)
        while b"Imported" not in shown:
            shown += await asyncio.to_thread(os.read, screen, 4096)
    os.close(screen)
    assert b"Importing" in shown and b"100%" in shown


def test_the_header_says_what_the_file_is(archive):
    header = json.loads(archive.read_bytes().splitlines()[0])
    assert (header["format"], header["version"], header["records"]) == ("scorewire", 3, RECORDS)
