"""Signing in from a browser, which cannot put the token in a header of a WebSocket."""

from starlette.responses import Response

from scorewire.calls import Session, SignInBody
from scorewire.errors import Forbidden, Unauthorized
from scorewire.web.access import COOKIE, SESSION_SECONDS, bearer_token, require_same_site
from scorewire.web.inputs import parse_json
from scorewire.web.routing import Call, Request, json_response

EXAMPLE = '{"token": "TOKEN"}'


async def get_session(request: Request) -> Session:
    """Whether a token is set, and whether this caller may use the protected calls."""
    try:
        request.access.require_operator(request.headers)
    except (Unauthorized, Forbidden):
        return Session(request.access.token_required, signed_in=False)
    return Session(request.access.token_required, signed_in=True)


async def sign_in(request: Request) -> Response:
    """Exchange the token, in the body or the Authorization header, for a cookie that lasts a day."""
    access, headers = request.access, request.headers
    require_same_site(headers)
    token = parse_json(request.body, SignInBody, EXAMPLE).token if request.body else None
    if access.token_required:
        # Not the cookie, or a session could renew itself for ever.
        access.require_token(token.strip().encode() if token else bearer_token(headers) or b"")
    else:
        access.require_operator(headers)
    response = json_response(Session(access.token_required, signed_in=True))
    if access.token_required:
        over_tls = headers.get(b"origin", headers.get(b"x-forwarded-proto", b"")).startswith(b"https")
        response.set_cookie(
            COOKIE, access.new_session(), SESSION_SECONDS, secure=over_tls, httponly=True, samesite="strict"
        )
    return response


async def sign_out(request: Request) -> Response:
    """Remove the cookie from this browser."""
    require_same_site(request.headers)
    response = json_response(Session(request.access.token_required, signed_in=False))
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")
    return response


CALLS = [
    Call("GET", "/api/session", get_session, Session),
    Call("POST", "/api/session", sign_in, Session, body=SignInBody, example=EXAMPLE, reads_text=True,
         refusals=[401, 403]),
    Call("DELETE", "/api/session", sign_out, Session, refusals=[403]),
]  # fmt: skip
