"""Usage: killed_migrations.py STORE FOLDER. Fills the folder with copies of an older SQLite store.

Each was being opened by a process that was killed, one a little later than the one before.
"""

import contextlib
import itertools
import os
import shutil
import signal
import sqlite3
import sys

from scorewire.journal.sqlite_file import StoreFile

INSTRUCTIONS_PER_STEP = 100


def open_until_killed(path, steps):
    left, connect = itertools.count(steps, -1), sqlite3.connect

    def step(*_):
        if not next(left):
            os.kill(os.getpid(), signal.SIGKILL)

    def doomed(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(step)
        db.set_progress_handler(step, INSTRUCTIONS_PER_STEP)
        return db

    sqlite3.connect = doomed
    StoreFile(path, contextlib.ExitStack()).open_to_write()


if __name__ == "__main__":
    for steps in itertools.count():
        copy = shutil.copy(sys.argv[1], f"{sys.argv[2]}/{steps}.db")
        if not os.fork():
            open_until_killed(copy, steps)
            os._exit(0)
        if (code := os.waitstatus_to_exitcode(os.wait()[1])) != -signal.SIGKILL:
            sys.exit(code)
