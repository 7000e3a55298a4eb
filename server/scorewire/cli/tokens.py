"""`scorewire token …`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from scorewire import model
from scorewire.cli.asking import calls_server
from scorewire.cli.options import AsJson, Timezone, choice
from scorewire.cli.terminal import note, plain, print_json, print_table
from scorewire.cli.words import moment_text
from scorewire.model import Role

if TYPE_CHECKING:
    from scorewire.client import Client

NameArgument = Annotated[
    str, typer.Argument(metavar="NAME", help="Who has it. A match's history shows this.")
]


@calls_server
async def add(
    client: "Client",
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
    made = await client.add_token(name, role, match_id=match_id, court=court, expires_at=expires_at)
    page = f"matches/{match_id}" if match_id else f"courts/{court}"
    prefix = f"{await _url_for_others(client)}/{page}/score#token=" if link else ""
    print(plain(f"{prefix}{made.token}"), flush=True)
    if sys.stdout.isatty():
        note("Keep it now: it cannot be shown again.")


@calls_server
async def list_(client: "Client", as_json: AsJson = False) -> None:
    """List the named tokens, without their secrets.

    Example:
      scorewire token list
    """
    tokens = await client.tokens()
    if as_json:
        print_json({"tokens": tokens})
        return
    rows = (
        [t.name, t.role, _confinement(t), moment_text(t.expires_at), moment_text(t.created_at), t.by]
        for t in tokens
    )
    print_table(["Name", "Role", "Only", "Expires", "Made", "By"], rows, "There is no named token.")


@calls_server
async def revoke(client: "Client", name: NameArgument) -> None:
    """End a token, with its sessions and sockets.

    The tokens that it made end too. Its name cannot be used again.

    Example:
      scorewire token revoke supplier-a
    """
    made = ", ".join(token.name for token in await client.tokens() if token.by == name)
    await client.revoke_token(name)
    print(plain(f"Revoked {name}, and the tokens that it made: {made}." if made else f"Revoked {name}."))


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
