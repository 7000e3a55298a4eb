import contextlib
import sqlite3

import pytest

from tests.durability.stored_versions import stored  # noqa: F401
from tests.support.released import old_release  # noqa: F401
from tests.support.stores import redis, store  # noqa: F401


@pytest.fixture
def hold_back_checkpoints():
    """Keeps later writes to a SQLite file in its write-ahead log, as a long read of it does."""
    with contextlib.ExitStack() as stack:

        def hold(file):
            db = stack.enter_context(
                contextlib.closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True))
            )
            db.executescript("BEGIN; SELECT count(*) FROM records;")
            return db

        yield hold
