"""The pages and the files that they load."""

import html
import re
from pathlib import Path
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from scorewire.errors import ScorewireError
from scorewire.web.inputs import checked_id, court_in_path, match_id_in_path
from scorewire.web.routing import as_scorewire_error, refusal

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
# Scores may be framed by anybody. Pages with controls may not, or their buttons could be put under a click.
_FRAMED = {"board.html", "match.html", "court.html", "overlay.html", "competition.html", "team.html"}
# Python asks the system, and Windows' registry may call a script text/plain, which no browser will run.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".ts": "text/plain; charset=utf-8",
}

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it at the top.
FOLDER = _PACKAGE / "static" if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1] / "static"
_MISSING_PAGE = (FOLDER / "missing.html").read_text("utf-8")

HEADERS = {
    # Another site may import the connection module.
    "access-control-allow-origin": "*",
    # Checked against its ETag at each use, so that an upgrade never mixes old and new modules.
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
    root = "./" + "../" * (scope["raw_path"].count(b"/") - 1)
    page = _MISSING_PAGE.format(root=root, path=html.escape(scope["path"][:200]))
    return HTMLResponse(page, error.status, {"content-security-policy": _policy(scope), "vary": "accept"})


async def drop_last_slash(scope: Scope, receive: Receive, send: Send) -> None:
    """A page's own links are relative, so it cannot be served at both addresses."""
    name, query = quote(scope["path"].split("/")[-2]), scope["query_string"].decode("latin-1")
    await RedirectResponse(f"../{name}?{query}".removesuffix("?"))(scope, receive, send)


class Files:
    """The ASGI application of one page or, without a name, of the whole folder."""

    def __init__(self, page: str | None = None) -> None:
        self._page = page
        self._files = StaticFiles(directory=FOLDER)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = self._page or scope["path_params"]["name"]
        try:
            match_id_in_path(scope)
            court_in_path(scope)
            if "competition" in scope["path_params"]:
                checked_id(scope["path_params"]["competition"], "competition")
            response = await self._files.get_response(name, scope)
            if response.status_code == 200 and (media_type := _MEDIA_TYPES.get(Path(name).suffix)):
                response.headers["content-type"] = media_type
        except Exception as error:
            response = refusal_for(scope, as_scorewire_error(error))
        policy = _policy(scope, framed=self._page in _FRAMED)
        response.headers.update({**HEADERS, "content-security-policy": policy})
        # The files are small, and Starlette would refuse a bad range without the error body.
        whole = [header for header in scope["headers"] if header[0] != b"range"]
        await GZipMiddleware(response, compresslevel=5)({**scope, "headers": whole}, receive, send)
