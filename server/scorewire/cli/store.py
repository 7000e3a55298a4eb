"""`scorewire export` and `scorewire import`."""

import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated

import typer

from scorewire.cli.serve import DEFAULT, Store
from scorewire.errors import BadRequest

File = Annotated[Path, typer.Argument(metavar="FILE", help="A JSON Lines file.")]
OnProgress = Callable[[int, int | None], None]


def export(file: File, store: Store = DEFAULT.store) -> None:
    """Copy a whole store into a file. Its servers may go on running.

    Example: scorewire export backup.jsonl --store scorewire.db
    """
    from scorewire.journal.archive import export_store

    count = _with_progress("Exporting", lambda progress: export_store(store, file, progress))
    print(f"Exported {count:,} records to {file}.", file=sys.stderr)


def import_(file: File, store: Store = DEFAULT.store) -> None:
    """Copy an exported file into an empty store. Run it again to finish an interrupted import.

    Example: scorewire import backup.jsonl --store redis://localhost
    """
    from scorewire.journal.archive import import_store

    count = _with_progress("Importing", lambda progress: import_store(store, file, progress))
    print(f"Imported {count:,} records from {file}.", file=sys.stderr)


def _with_progress(doing: str, copy: Callable[[OnProgress], Coroutine[None, None, int]]) -> int:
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
