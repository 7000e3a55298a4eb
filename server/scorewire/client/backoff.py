"""When to try again, and how long to wait first. Everything that retries uses these."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from scorewire.errors import ScorewireError, Unavailable


@dataclass(frozen=True)
class Backoff:
    """Iterating gives the seconds between tries. They vary, so that many clients do not return at once."""

    first: float
    growth: float
    longest: float
    jitter: float = 0.5
    """The share by which a pause may be shorter."""

    def __iter__(self) -> Iterator[float]:
        pause = self.first
        while True:
            yield pause * random.uniform(1 - self.jitter, 1)
            pause = min(pause * self.growth, self.longest)


SERVER_BACKOFF = Backoff(first=0.02, growth=1.3, longest=5)
"""Growing slowly keeps the delay after an outage to a part of the outage's length."""


def is_outage(error: ScorewireError, *, was_reached: bool) -> bool:
    """Whether the error may pass by itself.

    An answer that is none of scorewire's refusals means a wrong URL at first. Once the server has been
    reached there, it is a proxy's: a 404, a 500 or a maintenance page while the server restarts.
    """
    return isinstance(error, Unavailable) or (was_reached and error.code == ScorewireError.code)
