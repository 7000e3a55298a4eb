"""The pages and the files that they load."""

import asyncio
import html
import mimetypes
import re
from pathlib import Path
from urllib.parse import quote

from starlette.datastructures import Headers, QueryParams
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import Receive, Scope, Send

from scorewire.errors import NotFound, ScorewireError, Unavailable
from scorewire.web.assets import Asset, Assets
from scorewire.web.inputs import checked_id, court_in_path, match_id_in_path
from scorewire.web.openings import Openings, PageRequest
from scorewire.web.routing import MethodNotAllowed, as_scorewire_error, refusal

PAGES = {
    "/": "board.html",
    "/matches/{id}": "match.html",
    "/matches/{id}/overlay": "overlay.html",
    "/matches/{id}/score": "scorer.html",
    "/courts/{court}": "court.html",
    "/courts/{court}/overlay": "overlay.html",
    "/courts/{court}/score": "scorer.html",
    "/competitions/{competition}": "competition.html",
    "/teams/{team:path}": "team.html",
    "/ops": "ops.html",
}
# These carry their first scores, and any site may frame them. The others have controls, so framing them would
# allow clickjacking.
_FOR_VIEWERS = {"board.html", "match.html", "court.html", "overlay.html", "competition.html", "team.html"}
OPENING_SECONDS = 1
"""How long a page waits for a slow store. It is then sent without scores, and its socket brings them."""
# Python asks the system, and Windows' registry may call a script text/plain, which no browser will run.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".ts": "text/plain; charset=utf-8",
}


def _way_to_root(path: str) -> str:
    return "../" * (path.count("/") - 1) or "./"


_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it at the top.
FOLDER = _PACKAGE / "static" if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1] / "static"
ASSETS = Assets(FOLDER, {page: _way_to_root(path) for path, page in PAGES.items()})

HEADERS = {
    # Another site may import the connection module.
    "access-control-allow-origin": "*",
    # All that has no version in its address is checked against its ETag at each use.
    "cache-control": "no-cache",
    "x-content-type-options": "nosniff",
    # The scorer's service worker lies in static/js/scorer/, and serves pages outside it.
    "service-worker-allowed": "../../../",
    "accept-ranges": "none",
    "allow": "GET, HEAD",
}


def _policy(scope: Scope, *, framed: bool = False) -> str:
    # Safari 15 may not count a page's own WebSocket as 'self'.
    host = Headers(scope=scope).get("host", "")
    sockets = f" ws://{host} wss://{host}" if re.fullmatch(r"[A-Za-z0-9.-]+(:[0-9]+)?", host) else ""
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        f"connect-src 'self'{sockets}; base-uri 'none'; form-action 'self'; "
        "require-trusted-types-for 'script'" + ("" if framed else "; frame-ancestors 'none'")
    )


def refusal_for(scope: Scope, error: ScorewireError) -> Response:
    """A person who mistypes a page's address gets a page, and a program gets the usual error body."""
    for_a_person = "text/html" in Headers(scope=scope).get("accept", "")
    if not for_a_person or error.status not in (400, 404) or scope["path"].startswith(("/api/", "/ws/")):
        return refusal(error)
    # The links are relative to the address as the browser has it, in which %2F is not a slash.
    root = _way_to_root(scope["raw_path"].decode("latin-1"))
    template = ASSETS.by_path["missing.html"].body.decode()
    page = template.format(root=root, path=html.escape(scope["path"][:200]))
    return HTMLResponse(page, error.status, {"content-security-policy": _policy(scope), "vary": "accept"})


async def drop_last_slash(scope: Scope, receive: Receive, send: Send) -> None:
    """A page's own links are relative, so it cannot be served at both addresses."""
    name, query = quote(scope["path"].split("/")[-2]), scope["query_string"].decode("latin-1")
    await RedirectResponse(f"../{name}?{query}".removesuffix("?"))(scope, receive, send)


async def serve_file(scope: Scope, receive: Receive, send: Send) -> None:
    path = scope["path_params"]["name"]
    try:
        _require_reading(scope)
        if path not in ASSETS.by_path:
            # Another release's versioned address is unknown too: serving our file there would mix the two.
            raise NotFound("There is no such file.")
        response = _response(scope, path, ASSETS.by_path[path])
    except Exception as error:
        response = refusal_for(scope, as_scorewire_error(error))
    response.headers.update({**HEADERS, "content-security-policy": _policy(scope)})
    if response.status_code < 400 and ASSETS.is_versioned(path):
        response.headers["cache-control"] = "max-age=31536000, immutable"
    await response(scope, receive, send)


class Page:
    """The ASGI application of one page."""

    def __init__(self, name: str, openings: Openings) -> None:
        self._name = name
        self._openings = openings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            _require_reading(scope)
            match_id_in_path(scope)
            court_in_path(scope)
            if "competition" in scope["path_params"]:
                checked_id(scope["path_params"]["competition"], "competition")
            response = _response(scope, self._name, await self._filled(scope))
        except Exception as error:
            response = refusal_for(scope, as_scorewire_error(error))
        policy = _policy(scope, framed=self._name in _FOR_VIEWERS)
        response.headers.update({**HEADERS, "content-security-policy": policy})
        await response(scope, receive, send)

    async def _filled(self, scope: Scope) -> Asset:
        page = ASSETS.by_path[self._name]
        if self._name not in _FOR_VIEWERS:
            return page
        request = PageRequest(scope["path_params"], QueryParams(scope["query_string"]))
        try:
            async with asyncio.timeout(OPENING_SECONDS):
                opening = await self._openings.read(self._name, request)
        except (Unavailable, TimeoutError):
            return page
        return Asset(page.body.replace(b"</head>", opening.as_html() + b"</head>", 1))


def _require_reading(scope: Scope) -> None:
    if scope["method"] not in ("GET", "HEAD"):
        raise MethodNotAllowed("A page or file takes GET and HEAD.")


def _response(scope: Scope, path: str, asset: Asset) -> Response:
    asked = Headers(scope=scope)
    headers = {"etag": f'W/"{asset.version}"', "vary": "accept-encoding"}
    if asset.version in asked.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    media_type = _MEDIA_TYPES.get(Path(path).suffix) or mimetypes.guess_type(path)[0]
    if "gzip" in asked.get("accept-encoding", ""):
        return Response(asset.gzipped, 200, headers | {"content-encoding": "gzip"}, media_type)
    return Response(asset.body, 200, headers, media_type)
