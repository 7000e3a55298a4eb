"""Which Redis servers a node works with, and what it says of one at its start."""

import re
import socket
import time

import pytest

from scorewire.journal.redis import ALL_KEYS
from tests.durability import test_version_1
from tests.durability.stored_versions import fill_redis
from tests.support.calls import call, finish, get, ok, schedule, send, steady_items
from tests.support.redis import RedisServer
from tests.support.stores import everything, post_item, refusal_to_serve, run
from tests.support.timing import PATIENCE

PASSWORD, ENCODED = "s3cr3t/@#", "s3cr3t%2F%40%23"


@pytest.mark.parametrize(
    ("settings", "mend"),
    [
        ({"appendonly": "no"}, "`appendonly yes` and `appendfsync always`"),
        ({"maxmemory_policy": "allkeys-lru"}, "maxmemory-policy noeviction"),
        ({"rename_command": "INFO withheld"}, "Allow this user the command INFO"),
    ],
)
def test_a_redis_that_can_lose_matches_is_refused_unless_its_url_accepts_that(
    tmp_path, serve, settings, mend
):
    with RedisServer(tmp_path, **settings) as redis:
        fill_redis(redis, test_version_1.FILES)
        before, backup = redis.dump(), tmp_path / "backup.jsonl"
        assert run("export", backup, "--store", redis.url).returncode == 0
        for refusal in (
            refusal_to_serve(f"{redis.url}?lossy=false"),
            run("import", backup, "--store", f"{redis.url}/1").stderr,
        ):
            assert mend in refusal and "lossy=true" in refusal
        assert redis.dump() == before
        assert send(serve(store=f"{redis.url}?lossy=true"), "a", *steady_items(1))[0]["seq"] == 1


@pytest.mark.parametrize(
    "settings", [{"maxmemory_policy": "volatile-lru"}, {"rename_command": "CONFIG withheld"}]
)
def test_a_redis_that_keeps_its_data_is_taken_with_no_warning(tmp_path, serve, settings):
    with RedisServer(tmp_path, **settings) as redis:
        node = serve(store=redis.url)
        assert send(node, "a", *steady_items(1))[0]["seq"] == 1
        assert "WARNING" not in node.log


def test_a_redis_is_made_to_sync_each_write_also_after_its_restart(tmp_path, serve):
    with RedisServer(tmp_path, appendfsync="everysec") as redis:
        serve(store=f"{redis.url}?lossy=true").stop()
        assert redis.client.config_get("appendfsync") == {"appendfsync": "everysec"}
        node = serve(store=redis.url)
        assert redis.client.config_get("appendfsync") == {"appendfsync": "always"}
        assert "had `appendfsync everysec`" in node.log
        redis.kill()
        assert post_item(node, "a", *steady_items(1)).status_code == 503
        redis.start()
        assert send(node, "a", *steady_items(1))[0]["seq"] == 1
        assert redis.client.config_get("appendfsync") == {"appendfsync": "always"}


def test_a_redis_that_syncs_too_seldom_and_cannot_be_set_right_is_refused(tmp_path):
    with RedisServer(tmp_path, appendfsync="no") as redis:
        rules = "on", ">secret", "~*", "+@all", "-config", "+config|get"
        redis.client.execute_command("ACL", "SETUSER", "scores", *rules)
        assert "Set `appendfsync always`" in refusal_to_serve(redis.url.replace("//", "//scores:secret@"))


def test_a_redis_that_restarts_with_its_records_but_lossy_takes_no_write(redis, serve):
    node = serve(store=redis.url)
    first, second = steady_items(2)
    send(node, "a", first)
    redis.client.save()
    redis.kill()
    assert post_item(node, "a", second).status_code == 503
    redis.start(appendonly="no")
    assert "appendonly yes" in post_item(node, "a", second).text
    assert node.http.get("/readyz").status_code == 503
    redis.client.config_set("appendonly", "yes")
    assert send(node, "a", second)[0]["seq"] == 2


def test_a_redis_that_comes_back_empty_and_lossy_takes_no_write(redis, serve):
    node = serve(store=redis.url)
    send(node, "a", *steady_items(1))
    redis.client.config_set("appendonly", "no")
    redis.client.flushall()
    assert "appendonly yes" in post_item(node, "a", *steady_items(1)).text
    assert node.http.get("/readyz").status_code == 503 and not redis.client.keys()


def test_a_node_does_not_start_without_its_redis(redis):
    redis.kill()
    assert f"Redis at 127.0.0.1:{redis.port} failed" in refusal_to_serve(redis.url)


def test_the_password_is_in_no_log_answer_or_message(tmp_path, serve):
    with RedisServer(tmp_path, requirepass=PASSWORD) as redis:
        url = f"redis://:{ENCODED}@127.0.0.1:{redis.port}/2"
        node = serve(store=url)
        send(node, "a", *steady_items(1))
        told = [
            refusal_to_serve(url.replace("@", "x@")),
            refusal_to_serve(url.replace(ENCODED, PASSWORD)),
            run("export", tmp_path / "backup.jsonl", "--store", url).stderr,
        ]
    told += [post_item(node, "a", "junk").text, node.http.get("/readyz").text, refusal_to_serve(url)]
    node.stop()
    assert "Writes are refused" in node.log
    assert all(text and "s3cr3t" not in text for text in [*told, node.log]), told


def use_every_operation(node, store, folder):
    for match_id in ("gone", "kept"):
        send(node, match_id, *steady_items(1))
        # Apart from the start, since a commit that leaves the roster alone declares fewer keys.
        send(node, match_id, *["junk"] * 10)
    node.restart()
    send(node, "kept", "junk")  # A node's first write also makes a key-value record.
    finish(node, "gone")
    finish(node, "kept")
    ok(call(node, "DELETE", "gone"))
    schedule(node, "next", "Otters", "Herons", court="c1")
    get(node, "/api/report")
    assert run("export", folder / "backup.jsonl", "--store", store).returncode == 0
    node.restart()
    return everything(node)


def test_the_script_declares_every_key_that_it_uses(redis, serve, tmp_path):
    fill_redis(redis, test_version_1.FILES)
    with redis.client.monitor() as monitor:
        node = serve(store=redis.url)
        use_every_operation(node, redis.url, tmp_path)
        assert run("import", tmp_path / "backup.jsonl", "--store", f"{redis.url}/1").returncode == 0
        redis.client.echo("end")
        declared, used = [], set()
        while '"ECHO" "end"' not in (line := monitor.connection.read_response().decode()):
            words = re.findall(r'"([^" ]*)"', line)
            if " lua] " in line:
                assert words[1] in declared, line
                used.add(words[1].split(":")[1])
            elif words[0] == "EVALSHA":
                declared = words[3 : 3 + int(words[2])]
    assert used >= {key.split(":")[0] for key in ALL_KEYS} | {"match"}


def test_a_prefix_in_braces_keeps_a_store_in_one_slot_of_a_cluster(tmp_path, serve):
    bus = socket.socket()
    bus.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    bus.bind(("127.0.0.1", 0))
    with bus, RedisServer(tmp_path, cluster_enabled="yes", cluster_port=bus.getsockname()[1]) as redis:
        redis.client.execute_command("CLUSTER", "ADDSLOTS", *range(16384))
        deadline = time.monotonic() + PATIENCE
        while b"cluster_state:ok" not in redis.client.execute_command("CLUSTER", "INFO"):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert "prefix={scorewire}" in refusal_to_serve(redis.url)
        store = f"{redis.url}?prefix={{scorewire}}"
        assert len(use_every_operation(serve(store=store), store, tmp_path)["matches"]) == 1
