"""Calling a server from a command, which loads the client only then."""

from collections.abc import Awaitable, Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Any, TypeVar

from scorewire.cli.options import DEFAULT_URL, ChangeOptions, TokenOption, Url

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


def calls_server(command: Callable[..., Awaitable[None]]) -> Callable[..., None]:
    """Make a command of an async function whose first parameter is a `Client`.

    Typer reads a command's options from its signature. So there `--url` and `--token` take the client's
    place, and the fields of `ChangeOptions` that of a `**` parameter.
    """

    @wraps(command)
    def run(url: str, token: str | None, **arguments: Any) -> None:
        ask(url, token, lambda client: command(client, **arguments))

    _client, *parameters = signature(command).parameters.values()
    if parameters and parameters[-1].kind is Parameter.VAR_KEYWORD:
        parameters[-1:] = (_option(name, kind) for name, kind in ChangeOptions.__annotations__.items())
    parameters += _option("url", Url, DEFAULT_URL), _option("token", TokenOption)
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _option(name: str, kind: object, default: object = None) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)
