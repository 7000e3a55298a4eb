"""`scorewire serve`."""

import contextlib
import logging
import os
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer

from scorewire.cli.store_options import REDIS_SCHEMES, RedisOptions, StoreOption, chosen_store
from scorewire.errors import BadRequest
from scorewire.node.settings import Settings

log = logging.getLogger("scorewire")

DEFAULT = Settings()
SHORTEST_SECONDS = 0.05
LONGEST_KEEP_DAYS = 36_500


def _option(name: str, meaning: str, *also: str, **more: Any) -> Any:
    variables = [f"SCOREWIRE_{name.upper().replace('-', '_')}", *also]
    return typer.Option(f"--{name}", help=meaning, envvar=variables, **more)


def _seconds(name: str, meaning: str, longest: float | None = None) -> Any:
    return _option(name, meaning, min=SHORTEST_SECONDS, max=longest, metavar="SECONDS")


def _port(given: str | int) -> int:
    # Kubernetes sets SCOREWIRE_PORT to such an address in every pod beside a service named scorewire.
    if str(given).startswith("tcp://"):
        given = os.environ.get("PORT") or DEFAULT.port
    with contextlib.suppress(ValueError):
        if 0 <= int(given) <= 65535:
            return int(given)
    raise typer.BadParameter(f"{given!r} is not a number from 0 to 65535.")


def serve(
    host: Annotated[str, _option("host", "The address. Any but loopback needs a token.")] = DEFAULT.host,
    port: Annotated[
        int, _option("port", "0 takes a free one.", "PORT", parser=_port, metavar="PORT")
    ] = DEFAULT.port,
    store: StoreOption = None,
    redis_options: RedisOptions = "",
    token: Annotated[str | None, _option("token", "Then needed for writes and operators' data.")] = None,
    demo: Annotated[bool, _option("demo", "Keep invented matches playing, in a throw-away store.")] = False,
    silent_after: Annotated[
        float, _seconds("silent-after", "Report a basketball feed that is quiet for so long.")
    ] = DEFAULT.silent_after,
    finish_after: Annotated[
        float | None,
        _seconds("finish-after", "Finish a fed match after so long a quiet, whether over or not."),
    ] = None,
    heartbeat: Annotated[
        float, _seconds("heartbeat", "The longest that a subscription stays quiet.", DEFAULT.heartbeat)
    ] = DEFAULT.heartbeat,
    max_connections: Annotated[
        int, _option("max-connections", "Refuse more viewers than this.", min=1)
    ] = DEFAULT.max_connections,
    keep_days: Annotated[
        float | None, _option("keep-days", "Delete a match so long after its finish.", metavar="DAYS")
    ] = None,
    testing: Annotated[
        bool, _option("testing", "Let client tests cut every socket. On loopback only.")
    ] = False,
) -> None:
    """Run the server. It prints its URL once it is ready.

    Example: scorewire serve --demo
    """
    from scorewire.cli.process import permanent_imports, prepare_process, stop_on_signals

    with permanent_imports():
        from scorewire.web.server import Server

    token = (token or "").strip() or None
    if token and not (token.isascii() and token.isprintable()):
        raise BadRequest("The token must be printable ASCII, since it travels in a header.")
    if keep_days is not None and not 0 < keep_days <= LONGEST_KEEP_DAYS:
        raise BadRequest(
            f"--keep-days must be above 0 and at most {LONGEST_KEEP_DAYS}, not {keep_days:g}. "
            "Leave it out to keep every match."
        )
    store = ":memory:" if demo else chosen_store(store, redis_options)
    # A demo's own faults would scroll its addresses off the screen.
    max_connections = prepare_process(max_connections, only_errors=demo)
    settings = Settings(
        host=host,
        port=port,
        store=store,
        token=token,
        demo=demo,
        silent_after=silent_after,
        finish_after=finish_after,
        heartbeat=heartbeat,
        max_connections=max_connections,
        keep_days=keep_days,
        testing=testing,
    )
    server = Server(settings)
    stop_on_signals(server.stop)
    server.run(lambda url: _greet(url, settings))


def _greet(url: str, settings: Settings) -> None:
    lines = [f"scorewire is ready at {url}", f"  board    {url}/", f"  console  {url}/ops"]
    if settings.demo:
        lines += [f"  a match  {url}/matches/demo-1", "This is a demo: nothing is stored."]
    print(*lines, sep="\n", flush=True)
    # Not before, because programs take the URL from the first line.
    _log_store(settings.store)


def _log_store(store: str) -> None:
    if store.startswith(REDIS_SCHEMES):
        address = urlsplit(store)
        log.info("Matches are kept in Redis at %s:%s", address.hostname, address.port or 6379)
    elif store == ":memory:":
        log.info("Matches are kept in memory, and lost when the server stops")
    else:
        log.info("Matches are kept in the file %s", Path(store).absolute())
