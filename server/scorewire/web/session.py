"""Signing in from a browser, which cannot put a token in a header of a WebSocket."""

from starlette.responses import Response

from scorewire.calls import Session, SignInBody
from scorewire.errors import Forbidden, Unauthorized
from scorewire.match.key_values import SIGNED_OUT, SignedOut
from scorewire.node.transactions import Transaction
from scorewire.web.access import COOKIE, bearer_token, session_seconds
from scorewire.web.bodies import parse_json
from scorewire.web.network import network_host
from scorewire.web.origins import require_same_site
from scorewire.web.rights import Principal, Right
from scorewire.web.routing import Call, JsonResponse, Request

EXAMPLE = '{"token": "TOKEN"}'


async def get_session(request: Request) -> Session:
    """Whether a token is set, and who this caller is."""
    await request.node.journal.sync_if_available()
    try:
        return _session(request, request.access.identify(request.headers))
    except (Unauthorized, Forbidden):
        return _session(request, None)


async def sign_in(request: Request) -> Response:
    """Exchange a token, in the body or the Authorization header, for a cookie."""
    access, headers = request.access, request.headers
    require_same_site(headers)
    token = parse_json(request.body, SignInBody, EXAMPLE).token if request.body else None
    if not access.token_required:
        return JsonResponse(_session(request, access.identify(headers)))
    await request.node.journal.sync_if_available()
    # Not the cookie, or a session could renew itself for ever.
    return _with_cookie(
        request, access.holder_of(token.strip().encode() if token else bearer_token(headers) or b"")
    )


async def sign_out(request: Request) -> Response:
    """End this browser's session, on every node."""
    require_same_site(request.headers)
    caller = request.access.session_in(request.headers) if request.access.token_required else None

    async def note_the_end(transaction: Transaction) -> None:
        assert caller and caller.session and caller.until
        before = transaction.value(SIGNED_OUT)
        ended = (before.sessions if isinstance(before, SignedOut) else {}) | {caller.session: caller.until}
        transaction.put(
            SIGNED_OUT, SignedOut({s: until for s, until in ended.items() if until > transaction.now})
        )

    if caller is not None:
        async with request.node.transactions.lock(SIGNED_OUT):
            await request.node.transactions.run(note_the_end)
    return _with_cookie(request, None)


def _session(request: Request, caller: Principal | None) -> Session:
    required = request.access.token_required
    if caller is None:
        return Session(required, signed_in=False)
    host = network_host(request.node.settings.host) if caller.may(Right.OPERATE) else None
    return Session(required, True, caller.name, caller.role, caller.match, caller.court, host)


def _with_cookie(request: Request, caller: Principal | None) -> Response:
    response, headers = JsonResponse(_session(request, caller)), request.headers
    if cookie := request.access.cookie_with(caller, headers):
        over_tls = headers.get(b"origin", headers.get(b"x-forwarded-proto", b"")).startswith(b"https")
        response.set_cookie(
            COOKIE, cookie, session_seconds(caller), secure=over_tls, httponly=True, samesite="strict"
        )
    else:
        response.delete_cookie(COOKIE, httponly=True, samesite="strict")
    return response


CALLS = [
    Call("GET", "/api/session", get_session, Session),
    Call("POST", "/api/session", sign_in, Session, body=SignInBody, example=EXAMPLE, reads_text=True,
         refusals=[401, 403]),
    Call("DELETE", "/api/session", sign_out, Session, refusals=[403]),
]  # fmt: skip
