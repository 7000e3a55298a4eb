"""A real server for tests. Import `ScorewireServer` and `Trial` from here to annotate the fixtures."""

from scorewire.simulator import Game
from scorewire.testing.server import ScorewireServer
from scorewire.testing.trial import Trial

__all__ = ["Game", "ScorewireServer", "Trial"]
