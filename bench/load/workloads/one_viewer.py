"""From a POST to the only viewer of an idle server, on every server."""

from bench.load.fanload import audience
from bench.load.report import Figures, number
from bench.load.rig import Rig
from bench.load.servers import SERVERS, installed
from bench.load.workloads.fanout import compare

ITEMS = 150


def measure(rig: Rig) -> None:
    def one_round(name: str) -> Figures:
        with SERVERS[name].start(rig) as relay, audience(rig, relay, 1) as viewer:
            return viewer.paced(ITEMS)

    results = rig.repeat("One viewer", installed(rig), one_round)
    compare(rig, "One viewer on an idle server", results, "last_viewer_p50_ms", "ms from POST to viewer")
    if "scorewire" in results:
        ms = results["scorewire"].median("last_viewer_p50_ms")
        rig.report.target("One viewer: under 2 ms at the median", f"{number(ms)} ms", met=ms < 2)
