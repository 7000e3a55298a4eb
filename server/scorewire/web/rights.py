"""Who is calling, and what each role may do."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from scorewire.errors import Forbidden
from scorewire.model import Role

ADMIN, LOCAL = "admin", "local"
"""The names, in a history, of the server's own token and of a caller where there is none."""


class Right(StrEnum):
    READ_UPDATES = "read all updates"
    FEED = "send items"
    SCORE = "score a match"
    OPERATE = "do this, which is for operators"
    ADMINISTER = "do this, which is for the server's own token"


RIGHTS = {
    Role.READER: {Right.READ_UPDATES},
    Role.FEED: {Right.FEED},
    Role.SCORER: {Right.SCORE},
    Role.OPERATOR: set(Right) - {Right.ADMINISTER},
    Role.ADMIN: set(Right),
}


@dataclass(frozen=True, slots=True)
class Principal:
    """Who a request comes from, and what it is confined to."""

    name: str
    role: Role
    match: str | None = None
    court: str | None = None
    session: str | None = None
    """The id of the session, if it came with a cookie."""
    until: datetime | None = None
    """When its token expires or its session lapses."""
    sha256: str = ""
    """The hash of a named token's secret."""

    def may(self, right: Right) -> bool:
        return right in RIGHTS.get(self.role, ())

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise Forbidden(
                f"The token {self.name} has the role {self.role}, and may not {right}. "
                "Ask for a token that may."
            )

    def source(self, asked: str | None) -> str | None:
        """The source of the items that it sends."""
        if self.role is not Role.FEED:
            return asked
        if asked not in (None, self.name):
            raise Forbidden(
                f"The token {self.name} sends items only as the source {self.name}. Drop `source`."
            )
        return self.name


ANYBODY = Principal("", Role("public"))
"""The caller of what is public."""
