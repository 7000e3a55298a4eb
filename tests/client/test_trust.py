"""Calls and sockets trust the same authorities."""

import ssl

import pytest

from scorewire.client import BadRequest, Client, ScorewireError
from tests.support.nginx import Nginx


@pytest.fixture
def private_site(scorewire_server, tmp_path, monkeypatch):
    """The URL of a server whose certificate nobody trusts yet, and that certificate."""
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with Nginx([scorewire_server.url.rpartition(":")[2]], tmp_path) as nginx:
        yield nginx.url, tmp_path / "nginx" / "fullchain.pem"


@pytest.mark.parametrize("place", ["the system's store", "SSL_CERT_FILE"])
async def test_a_private_authority_serves_calls_and_sockets(private_site, monkeypatch, place):
    url, certificate = private_site
    if place == "SSL_CERT_FILE":
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    else:
        monkeypatch.setattr(
            ssl.SSLContext, "set_default_verify_paths", lambda self: self.load_verify_locations(certificate)
        )
    async with Client(url) as client, client.subscribe_board() as board:
        assert await client.board() == board.matches == []


async def test_an_unknown_authority_serves_neither(private_site):
    async with Client(private_site[0]) as client:
        for attempt in (client.board, client.subscribe_board().__aenter__):
            with pytest.raises(ScorewireError, match="certificate verify failed"):
                await attempt()


def test_a_missing_file_of_authorities_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with pytest.raises(BadRequest, match=r"SSL_CERT_FILE names .*missing\.pem"):
        Client("https://127.0.0.1")
