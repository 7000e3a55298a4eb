from tests.support.stores import redis, store  # noqa: F401
