"""Viewers of many matches, and requests on a timetable, through c/crowd.c."""

import itertools
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from bench.load.feeds import game, items_path, viewer_path
from bench.load.generator import generator
from bench.load.node import Node
from bench.load.process import PATIENCE
from bench.load.report import Figures
from bench.load.rig import Rig

NO_MATCH = -1
PROBE_SECONDS = 0.02


class Request(NamedTuple):
    due: float
    match: int
    path: str
    body: str


def post(match: int, items: Sequence[str], due: float = 0) -> Request:
    return Request(due, match, items_path(match), " ".join(items))


class Crowd:
    """A script, to be filled in and then run."""

    def __init__(self, rig: Rig, server: Node) -> None:
        self._rig = rig
        self._server = server
        self._lines: list[str] = []
        self._lane_names: list[str] = []
        self._matches = 0

    def stands_at(self, match: int, seq: int) -> None:
        self._note(match, f"match {match} {seq}")

    def watch(self, match: int, viewers: int, query: str = "") -> None:
        self._note(match, f"viewers {viewers} {match} {viewer_path(match)}{query}")

    def watch_board(self, viewers: int) -> None:
        self._note(NO_MATCH, f"viewers {viewers} {NO_MATCH} /ws/board")

    def lane(self, name: str, requests: Iterable[Request], *, is_probe: bool = False) -> None:
        """One connection's requests. The figures get NAME_worst_ms, over the lanes of that name."""
        self._lane_names.append(name)
        self._lines.append(f"lane {is_probe:d}")
        for request in requests:
            self._note(request.match, "request {:.6f} {} {} {}".format(*request))

    def probe(self) -> None:
        """Ask for /healthz, and feed other matches, for as long as the rest lasts."""
        times = [n * PROBE_SECONDS for n in range(int(PATIENCE / PROBE_SECONDS))]
        others = ((match, item) for match in itertools.count(self._matches) for item in game(match))
        posts = [post(match, [item], due) for due, (match, item) in zip(times, others, strict=False)]
        checks = [Request(due + PROBE_SECONDS / 2, NO_MATCH, "/healthz", "") for due in times]
        self.lane("ingest", posts, is_probe=True)
        self.lane("healthz", checks, is_probe=True)

    def run(
        self, *, rushing: bool = False, meanwhile: AbstractContextManager[Figures] | None = None
    ) -> Figures:
        """`meanwhile` is other work, entered once the viewers are seated. Its figures are added."""
        script = self._rig.new_path("script.txt")
        script.write_text("\n".join(self._lines))
        arguments = self._server.port, self._matches, "rushing" if rushing else "seated", script
        with (
            generator(self._rig, self._server.process, "crowd", *arguments) as crowd,
            meanwhile or nullcontext(Figures()) as others,
        ):
            findings = crowd.run()
        lanes = findings.pop("lanes")
        figures: Figures = findings | others
        for name, calls in zip(self._lane_names, lanes, strict=True):
            waits = [1000 * wait for _, wait in calls]
            figures[f"{name}_worst_ms"] = max([figures.get(f"{name}_worst_ms", 0), *waits])
        statuses = [status for calls in lanes for status, _ in calls]
        figures["lost"] += sum(status != 200 for status in statuses)
        figures["requests"] = len(statuses)
        figures["checked"] = len(statuses) + figures["match_deliveries"] + figures["board_deliveries"]
        return figures

    def _note(self, match: int, line: str) -> None:
        self._matches = max(self._matches, match + 1)
        self._lines.append(line)
