"""The options that name a store, which `serve`, `export` and `import` share."""

import os
from typing import Annotated

import typer

from scorewire.errors import BadRequest
from scorewire.node.settings import Settings

DEFAULT_STORE = Settings.store
REDIS_SCHEMES = ("redis://", "rediss://")

_WIPING_PLATFORMS = {
    "DYNO": "Heroku",
    "RENDER": "Render",
    "RAILWAY_ENVIRONMENT_ID": "Railway",
    "RAILWAY_ENVIRONMENT": "Railway",
    "FLY_APP_NAME": "Fly.io",
    "KOYEB_APP_NAME": "Koyeb",
    "K_SERVICE": "Cloud Run",
    "GAE_APPLICATION": "App Engine",
    "CONTAINER_APP_NAME": "Azure Container Apps",
}
"""The platforms that wipe their disks at a restart, by a variable that each one sets."""

StoreOption = Annotated[
    str | None,
    typer.Option(
        "--store",
        envvar="SCOREWIRE_STORE",
        metavar="STORE",
        help=f"A SQLite file, :memory:, or a redis:// URL.  [default: {DEFAULT_STORE}]",
    ),
]
RedisOptions = Annotated[
    str,
    typer.Option(
        "--redis-options",
        envvar="SCOREWIRE_REDIS_OPTIONS",
        metavar="NAME=VALUE&...",
        help="Added to a Redis URL that a platform sets.",
    ),
]


def chosen_store(store: str | None, redis_options: str) -> str:
    if not store:
        for variable, platform in _WIPING_PLATFORMS.items():
            if os.environ.get(variable):
                raise BadRequest(
                    f"{platform} wipes its disk at each restart, and {DEFAULT_STORE} would go with it. "
                    "Set SCOREWIRE_STORE or --store to a Redis URL, or to a file on a volume that lasts."
                )
        return DEFAULT_STORE
    if redis_options and store.startswith(REDIS_SCHEMES):
        return f"{store}{'&' if '?' in store else '?'}{redis_options}"
    return store
