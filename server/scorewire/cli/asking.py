"""Calling a server from a command, which loads the client only then."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from scorewire.client import Client

Answer = TypeVar("Answer")


def ask(
    url: str, token: str | None, call: Callable[["Client"], Awaitable[Answer]], timeout: float = 10
) -> Answer:
    import asyncio

    from scorewire.cli.retrying import RetryingClient

    async def session() -> Answer:
        async with RetryingClient(url, token=token, timeout=timeout) as client:
            return await call(client)

    return asyncio.run(session())
