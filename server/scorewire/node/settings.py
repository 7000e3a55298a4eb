"""What `scorewire serve` can be told."""

from dataclasses import dataclass, field

from scorewire import limits


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    store: str = field(default="scorewire.db", repr=False)
    token: str | None = field(default=None, repr=False)
    demo: bool = False
    silent_after: float = 300
    finish_after: float | None = None
    heartbeat: float = 10
    max_connections: int = limits.CONNECTIONS
    keep_days: float | None = None
    testing: bool = False
