"""What `notify` must know of Apprise's services, beyond what they declare."""

import copy
import json
from collections.abc import Callable

from apprise import NotifyBase

_PAGERS = (
    "BetterStack", "FireHydrant", "GoAlert", "ILert", "IncidentIO", "Jira", "OpsiMate", "Opsgenie",
    "PagerDuty", "PagerTree", "SIGNL4", "Spike", "Splunk", "Squadcast", "XMatters",
)  # fmt: skip
_NTFY_BYTES = 4096
"""A longer message becomes an attachment, though Apprise allows it."""


def is_pager(service: NotifyBase) -> bool:
    """Whether each message opens an incident, which a person closes there."""
    return _kind(service) in _PAGERS


def longest_body(service: NotifyBase) -> tuple[int, Callable[[str], int]]:
    """The limit, or 0 for none, and the way to measure a text against it."""
    if _kind(service) == "Ntfy":
        # ntfy also limits the request, where a character can take more bytes than it does in UTF-8.
        return _NTFY_BYTES, lambda text: len(json.dumps(text))
    return service.body_maxlen, len


def one_for_each_target(service: NotifyBase) -> list[NotifyBase]:
    """Apprise says only whether all of a URL's targets took a message, so a retry would go to all again.

    A service that keeps its targets in some other way stays whole.
    """
    for name in ("targets", "topics", "channels"):
        targets = getattr(service, name, None)
        if isinstance(targets, list) and len(targets) == len(service) > 1:
            parts = [copy.copy(service) for _ in targets]
            for part, target in zip(parts, targets, strict=True):
                setattr(part, name, [target])
            return parts
    return [service]


def _kind(service: NotifyBase) -> str:
    return type(service).__name__.removeprefix("Notify")
