"""Finding what serves a path, for calls, pages and sockets alike."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from starlette.routing import compile_path

T = TypeVar("T")


class Paths(Generic[T]):
    """Those with parameters are tried in the order given."""

    def __init__(self, served: Mapping[str, T]) -> None:
        self._fixed = {path: target for path, target in served.items() if "{" not in path}
        self._patterns = [(compile_path(path)[0], target) for path, target in served.items() if "{" in path]

    def find(self, path: str) -> tuple[T | None, dict[str, str]]:
        """What serves the path, if anything, and the path's parameters."""
        if path in self._fixed:
            return self._fixed[path], {}
        for pattern, target in self._patterns:
            if found := pattern.fullmatch(path):
                return target, found.groupdict()
        return None, {}
