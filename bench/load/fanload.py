"""One match's viewers and its one publisher, through c/fanload.c."""

import contextlib
from collections.abc import Iterator

from bench.load.generator import Generator, generator
from bench.load.process import Failure
from bench.load.report import Figures
from bench.load.rig import Rig
from bench.load.servers import Relay

WARM_UP_ITEMS = 2
PAUSE_SECONDS = 0.005
IN_FLIGHT = 32


class Audience:
    def __init__(self, fanload: Generator, seconds: float) -> None:
        self._fanload = fanload
        self._seconds = seconds
        self.connect_seconds = float(fanload.greeting["connect_secs"])

    def paced(self, most: int) -> Figures:
        """Each item waits until the one before has reached everybody, and for a pause."""
        return self._publish(most, 1, PAUSE_SECONDS)

    def burst(self, most: int) -> Figures:
        return self._publish(most, IN_FLIGHT, 0)

    def _publish(self, most: int, window: int, pause: float) -> Figures:
        figures: Figures = self._fanload.run(f"{most} {self._seconds} {window} {pause}")
        return figures | {"checked": figures["deliveries"]}


@contextlib.contextmanager
def audience(rig: Rig, relay: Relay, viewers: int, *, tls: bool = False) -> Iterator[Audience]:
    """Viewers that are connected, and have had their first updates."""
    bodies = rig.new_path("bodies.txt")
    bodies.write_text("\n".join(relay.bodies))
    arguments = relay.viewer_port, relay.viewer_path, viewers, relay.post_port, relay.post_path, bodies
    with generator(rig, relay.process, "fanload", *arguments, tls=tls) as fanload:
        seated = Audience(fanload, rig.plan.seconds)
        if seated.paced(WARM_UP_ITEMS)["lost"]:
            raise Failure("The first updates did not reach every viewer exactly once.")
        yield seated
