"""What a node says at its start about the Redis that it was given."""

import pytest

from tests.support.calls import send, steady_items
from tests.support.redis import RedisServer
from tests.support.stores import post_item, refusal_to_serve, run

PASSWORD, ENCODED = "s3cr3t/@#", "s3cr3t%2F%40%23"


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({}, None),
        ({"appendonly": "no"}, "Set appendonly yes"),
        ({"maxmemory_policy": "allkeys-lru"}, "Set maxmemory-policy noeviction"),
        ({"rename_command": "INFO withheld"}, "Check that yourself"),
    ],
)
def test_a_redis_that_can_lose_data_is_warned_of_and_used(tmp_path, serve, settings, advice):
    with RedisServer(tmp_path, **settings) as redis:
        node = serve(store=redis.url)
        warnings = [line for line in node.log.splitlines() if "WARNING" in line]
        assert [advice in line for line in warnings] == ([True] if advice else [])
        assert send(node, "a", *steady_items(1))[0]["seq"] == 1


def test_a_node_does_not_start_without_its_redis(redis):
    redis.kill()
    assert f"Redis at 127.0.0.1:{redis.port} failed" in refusal_to_serve(redis.url)


def test_the_password_is_in_no_log_answer_or_message(tmp_path, serve):
    with RedisServer(tmp_path, requirepass=PASSWORD, appendonly="no") as redis:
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
