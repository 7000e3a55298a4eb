"""`scorewire export` and `scorewire import`."""

import shutil
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypeVar

import typer

from scorewire.cli.store_options import RedisOptions, StoreOption, chosen_store
from scorewire.cli.terminal import note
from scorewire.errors import BadRequest

T = TypeVar("T")
ArchiveFile = Annotated[str, typer.Argument(metavar="FILE", help="A JSON Lines file, or - for a pipe.")]


def export(file: ArchiveFile, store: StoreOption = None, redis_options: RedisOptions = "") -> None:
    """Copy a whole store into a file. Its servers may go on running.

    Example: scorewire export backup.jsonl --store scorewire.db
    """
    from scorewire.journal.archive import export_store

    source = chosen_store(store, redis_options)
    if file != "-":
        count = _with_progress("Exporting", lambda report: export_store(source, Path(file), report))
        note(f"Exported {count:,} records to {file}.")
        return
    # By way of a file, since the header comes first and is known last. With no word of success, since
    # `heroku run` would put that into the backup.
    with TemporaryDirectory() as folder:
        path = Path(folder, "export.jsonl")
        _with_progress("Exporting", lambda report: export_store(source, path, report))
        with path.open("rb") as whole:
            shutil.copyfileobj(whole, sys.stdout.buffer)


def import_(file: ArchiveFile, store: StoreOption = None, redis_options: RedisOptions = "") -> None:
    """Copy an exported file into an empty store. Run it again to finish an interrupted import.

    Example: scorewire import backup.jsonl --store redis://localhost
    """
    from scorewire.journal.archive import import_store, tokens_in_force

    target, path = chosen_store(store, redis_options), Path(file)
    with TemporaryDirectory() as folder:
        if file == "-":
            with (path := Path(folder, "standard-input")).open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
        count = _with_progress("Importing", lambda report: import_store(target, path, report))
    note(f"Imported {count:,} records from {path.name if file == '-' else file}.")
    if tokens := _with_progress("Reading the tokens", lambda _: tokens_in_force(target)):
        note("These tokens work in this store, even if they were revoked after the export:")
        for token in tokens:
            note(f"  {token.name} ({token.role}, made by {token.by})")
        note("End any that should not with `scorewire token revoke NAME`.")


def _with_progress(
    doing: str, copy: Callable[[Callable[[int, int | None], None]], Coroutine[None, None, T]]
) -> T:
    import asyncio

    import rich.console
    import rich.progress

    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(doing, total=None)
        try:
            return asyncio.run(copy(lambda done, total: bar.update(task, completed=done, total=total)))
        except OSError as error:
            raise BadRequest(f"Cannot use {error.filename or 'the file'}: {error.strerror}.") from error
