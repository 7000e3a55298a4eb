"""The four pages and the files that they load."""

from pathlib import Path
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from scorewire.web.inputs import match_id_in_path
from scorewire.web.routing import as_scorewire_error, refusal

PAGES = {
    "/": "board.html",
    "/matches/{id}": "match.html",
    "/matches/{id}/overlay": "overlay.html",
    "/ops": "ops.html",
}

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it at the top.
FOLDER = _PACKAGE / "static" if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1] / "static"

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; require-trusted-types-for 'script'"
)
HEADERS = {
    # Another site may import the connection module.
    "access-control-allow-origin": "*",
    # Checked against its ETag at each use, so that an upgrade never mixes old and new modules.
    "cache-control": "no-cache",
    "x-content-type-options": "nosniff",
    "accept-ranges": "none",
    "allow": "GET, HEAD",
}


async def drop_last_slash(request: Request) -> RedirectResponse:
    """A page's own links are relative, so it cannot be served at both addresses."""
    name, query = quote(request.scope["path"].split("/")[-2]), request.scope["query_string"].decode("latin-1")
    return RedirectResponse(f"../{name}?{query}".removesuffix("?"))


class Files:
    """The ASGI application of one page or, without a name, of the whole folder."""

    def __init__(self, page: str | None = None) -> None:
        self._page = page
        self._files = StaticFiles(directory=FOLDER)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = self._page or scope["path_params"]["name"]
        try:
            match_id_in_path(scope)
            response = await self._files.get_response(name, scope)
        except Exception as error:
            response = refusal(as_scorewire_error(error))
        # Scores may be framed by anybody. The console may not, or its buttons could be put under a click.
        framing = "" if self._page and self._page != PAGES["/ops"] else "; frame-ancestors 'none'"
        response.headers.update({**HEADERS, "content-security-policy": POLICY + framing})
        # The files are small, and Starlette would refuse a bad range without the error body.
        whole = [header for header in scope["headers"] if header[0] != b"range"]
        await response({**scope, "headers": whole}, receive, send)
