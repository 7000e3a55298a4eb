"""A typed async client for every call and stream of a scorewire server."""

from scorewire.client.api import Client
from scorewire.client.ingest import Ingest
from scorewire.client.streams import AnomalySubscription, BoardSubscription, MatchSubscription
from scorewire.errors import (
    AlreadyLive,
    BadRequest,
    Finished,
    Forbidden,
    IdTaken,
    NotFound,
    ScorewireError,
    Stale,
    TooLarge,
    Unauthorized,
    Unavailable,
    WrongSport,
)
from scorewire.messages import BoardSnapshot, BoardUpdate, FeedStatus, Snapshot, Update
from scorewire.model import Anomaly, Event, Match, Result

__all__ = [
    "AlreadyLive",
    "Anomaly",
    "AnomalySubscription",
    "BadRequest",
    "BoardSnapshot",
    "BoardSubscription",
    "BoardUpdate",
    "Client",
    "Event",
    "FeedStatus",
    "Finished",
    "Forbidden",
    "IdTaken",
    "Ingest",
    "Match",
    "MatchSubscription",
    "NotFound",
    "Result",
    "ScorewireError",
    "Snapshot",
    "Stale",
    "TooLarge",
    "Unauthorized",
    "Unavailable",
    "Update",
    "WrongSport",
]
