"""`scorewire token …`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from scorewire import model
from scorewire.cli.asking import ask
from scorewire.cli.options import DEFAULT_URL, AsJson, Timezone, TokenOption, Url, choice
from scorewire.cli.terminal import note, plain, print_json, print_table
from scorewire.cli.words import moment_text
from scorewire.model import Role

if TYPE_CHECKING:
    from scorewire.client import Client

NameArgument = Annotated[
    str, typer.Argument(metavar="NAME", help="Who has it. A match's history shows this.")
]


def add(
    name: NameArgument,
    role: Annotated[str, choice("--role", [role for role in Role if role is not Role.ADMIN])],
    match_id: Annotated[str | None, typer.Option("--match", metavar="ID", help="Only this match.")] = None,
    court: Annotated[str | None, typer.Option(metavar="ID", help="Only this court.")] = None,
    expires: Annotated[
        str | None, typer.Option(metavar="WHEN", help='After 12h or 3d, or at "2027-03-07 20:00".')
    ] = None,
    timezone: Timezone = None,
    link: Annotated[
        bool, typer.Option("--link", help="Print a link that signs a scorer in to its match or court.")
    ] = False,
    url: Url = DEFAULT_URL,
    token: TokenOption = None,
) -> None:
    """Make a named token, and print its secret this once.

    Examples:
      scorewire token add supplier-a --role feed
      scorewire token add table-1 --role scorer --court c1 --expires 2d --link
    """
    from scorewire.fixture_list.moments import read_moment_or_span, read_zone

    if link and not (role == Role.SCORER and (match_id or court)):
        raise typer.BadParameter("--link needs --role scorer, and --match or --court.")
    expires_at = None if expires is None else read_moment_or_span(expires, read_zone(timezone), ahead=True)

    async def make(client: "Client") -> str:
        made = await client.add_token(name, role, match_id=match_id, court=court, expires_at=expires_at)
        if not link:
            return f"{made.token}"
        page = f"matches/{match_id}" if match_id else f"courts/{court}"
        return f"{await _url_for_others(client)}/{page}/score#token={made.token}"

    print(plain(ask(url, token, make)), flush=True)
    if sys.stdout.isatty():
        note("Keep it now: it cannot be shown again.")


def list_(as_json: AsJson = False, url: Url = DEFAULT_URL, token: TokenOption = None) -> None:
    """List the named tokens, without their secrets.

    Example:
      scorewire token list
    """
    tokens = ask(url, token, lambda client: client.tokens())
    if as_json:
        print_json({"tokens": tokens})
        return
    rows = (
        [t.name, t.role, _confinement(t), moment_text(t.expires_at), moment_text(t.created_at), t.by]
        for t in tokens
    )
    print_table(["Name", "Role", "Only", "Expires", "Made", "By"], rows, "There is no named token.")


def revoke(name: NameArgument, url: Url = DEFAULT_URL, token: TokenOption = None) -> None:
    """End a token, with its sessions and sockets.

    The tokens that it made end too. Its name cannot be used again.

    Example:
      scorewire token revoke supplier-a
    """

    async def end(client: "Client") -> list[str]:
        before = await client.tokens()
        revoked = await client.revoke_token(name)
        return [revoked.name, *(made.name for made in before if made.by == revoked.name)]

    revoked, *made = ask(url, token, end)
    print(
        plain(f"Revoked {revoked}" + (f", and the tokens that it made: {', '.join(made)}." if made else "."))
    )


async def _url_for_others(client: "Client") -> str:
    """The server's URL, with its address on the network in place of one that means "this machine"."""
    import httpx

    from scorewire.client.address import is_this_machine

    if not is_this_machine((url := httpx.URL(client.url)).host):
        return client.url
    if host := (await client.session()).network_host:
        return str(url.copy_with(host=host))
    note(
        "This link works only on this machine. For phones, serve with --host 0.0.0.0, or give a public --url."
    )
    return client.url


def _confinement(token: model.Token) -> str:
    return f"match {token.match}" if token.match else f"court {token.court}" if token.court else ""
