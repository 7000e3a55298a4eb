"""The items of a pipe or a supplier that the server has not stored yet."""

import threading
from collections.abc import Iterable, Iterator

MOST_ITEMS = 100_000
"""With so many waiting, reading pauses."""


class UnstoredItems:
    """Reads lots of items on a thread, so that their sender is heard while the server is away too.

    Iterating gives all the items that wait. Each stays in `items` until it is reported as `stored`.
    """

    def __init__(self, lots: Iterable[list[str]]) -> None:
        self.items: list[str] = []
        self._has_ended = False
        self._error: Exception | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._read, args=[lots], daemon=True).start()

    def __iter__(self) -> Iterator[list[str]]:
        while not self._has_ended or self.items:
            with self._changed:
                # On Windows, Ctrl-C does not interrupt a wait with no end.
                self._changed.wait_for(lambda: self.items or self._has_ended, timeout=1)
            if self.items:
                yield self.items.copy()
        if self._error is not None:
            raise self._error

    def stored(self, count: int) -> None:
        with self._changed:
            del self.items[:count]
            self._changed.notify()

    def _read(self, lots: Iterable[list[str]]) -> None:
        try:
            for lot in lots:
                with self._changed:
                    self.items += lot
                    self._changed.notify()
                    self._changed.wait_for(lambda: len(self.items) < MOST_ITEMS)
        except Exception as error:
            self._error = error
        with self._changed:
            self._has_ended = True
            self._changed.notify()
