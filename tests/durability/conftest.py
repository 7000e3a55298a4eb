from tests.support.released import old_release  # noqa: F401
from tests.support.stores import redis, store  # noqa: F401
