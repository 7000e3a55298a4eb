"""Making, listing and revoking named tokens."""

import secrets
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from scorewire import calls, limits
from scorewire.errors import BadRequest, Forbidden, IdTaken, NotFound, TooLarge
from scorewire.match.key_values import TokenState, token_key
from scorewire.match.revocation import is_revoked
from scorewire.model import Role, Token
from scorewire.node.transactions import Transaction
from scorewire.web.access import sha256
from scorewire.web.rights import ADMIN, LOCAL, Principal, Right
from scorewire.web.routing import Call, Request

CLOCKS_APART = timedelta(minutes=5)
"""The leeway on a token's longest life, since a caller works out an expiry by its own clock."""


async def make_token(request: Request) -> Token:
    """Make a named token. Its secret is in this answer, and never again."""
    body: calls.TokenBody = request.body
    if not request.access.token_required:
        raise Forbidden("A server without a token of its own makes none. Start it with SCOREWIRE_TOKEN set.")
    now, secret = datetime.now(UTC), secrets.token_hex(24)
    expires_at = body.expires_at and calls.in_utc(body.expires_at)
    token = Token(
        body.name, Role(body.role), body.match, body.court, expires_at, now.replace(microsecond=0), request.by
    )
    _require_manager(request.caller, token)
    if token.match and token.court:
        raise BadRequest("A token is confined to a match or to a court. Give one of them.")
    if (token.match or token.court) and token.role not in (Role.FEED, Role.SCORER):
        raise BadRequest(f"Only a feed's or a scorer's token can be confined, not a {token.role}'s.")
    if expires_at and expires_at <= now:
        raise BadRequest(f"`expires_at` has passed: the server's time is {now:%Y-%m-%dT%H:%M:%SZ}.")

    async def decide(transaction: Transaction) -> None:
        name = token_key(token.name.lower())
        if token.name.lower() in (ADMIN, LOCAL) or transaction.value(name):
            raise IdTaken(
                f"The name {token.name!r} is taken, for ever, so that histories stay clear. Use another."
            )
        if transaction.count(TokenState) >= limits.TOKENS:
            raise TooLarge(f"This store has had {limits.TOKENS:,} tokens, which is the limit.")
        if token.court:
            transaction.court(token.court)
        transaction.put(name, TokenState(token, sha256(secret.encode())))

    await request.node.transactions.run(decide, request.by)
    return replace(token, token=secret)


async def list_tokens(request: Request) -> calls.Tokens:
    """The tokens that are in force, and that the caller may revoke."""
    await request.node.journal.sync()
    listed = [token for token in request.access.tokens() if _manages(request.caller, token)]
    return calls.Tokens(sorted(listed, key=lambda token: (token.created_at, token.name)))


async def revoke_token(request: Request) -> Token:
    """Revoke a token, and with it those that it made. Their sessions and sockets end, on every node."""
    name = request.path["name"]

    async def decide(transaction: Transaction) -> Token:
        await request.node.journal.sync()
        state = transaction.value(token_key(name.lower()))
        if not isinstance(state, TokenState) or is_revoked(name, transaction.value):
            raise NotFound(f"There is no token {name[:80]!r}. /api/tokens lists them.", "name")
        _require_manager(request.caller, state.token)
        transaction.put(token_key(name.lower()), replace(state, revoked=True))
        return state.token

    return await request.node.transactions.run(decide, request.by)


async def make_qr_code(request: Request) -> calls.QrCode:
    """A text, such as a scorer's link, as a QR code's rows of 0 and 1, without the quiet zone."""
    import segno  # Seldom needed, and slow to load at every start.

    code = segno.make_qr(request.body.text, error="l")
    return calls.QrCode(["".join(map(str, row)) for row in code.matrix])


def _manages(caller: Principal, token: Token) -> bool:
    latest = token.created_at + timedelta(days=limits.OPERATORS_TOKEN_DAYS) + CLOCKS_APART
    is_volunteers = token.role is Role.SCORER and bool(token.match or token.court)
    return caller.may(Right.ADMINISTER) or (
        is_volunteers and bool(token.expires_at and token.expires_at <= latest)
    )


def _require_manager(caller: Principal, token: Token) -> None:
    if not _manages(caller, token):
        raise Forbidden(
            "An operator makes and revokes only scorers' tokens that are confined to a match or a court, and "
            f"expire within {limits.OPERATORS_TOKEN_DAYS} days. Any other needs the server's own token."
        )


CALLS = [
    Call("POST", "/api/tokens", make_token, Token, Right.OPERATE, status=201, body=calls.TokenBody,
         example='{"name": "court-1", "role": "feed", "court": "c1"}', refusals=[409]),
    Call("GET", "/api/tokens", list_tokens, calls.Tokens, Right.OPERATE),
    Call("DELETE", "/api/tokens/{name}", revoke_token, Token, Right.OPERATE),
    Call("POST", "/api/qr", make_qr_code, calls.QrCode, Right.OPERATE, body=calls.QrBody,
         example='{"text": "https://example.com/"}'),
]  # fmt: skip
