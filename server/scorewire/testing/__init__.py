"""A real server for tests. Import `ScorewireServer` from here to annotate the fixture."""

from scorewire.simulator import Game
from scorewire.testing.server import ScorewireServer

__all__ = ["Game", "ScorewireServer"]
