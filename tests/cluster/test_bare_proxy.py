"""A server with no token, behind a real nginx that adds none of a proxy's usual headers."""

import httpx
import pytest
from websockets import InvalidStatus
from websockets.asyncio.client import connect

from tests.support.calls import call, get, ok, refused, start
from tests.support.nginx import Nginx
from tests.support.timing import PATIENCE

# The upstream's name is what nginx sends as Host.
SITE = """
upstream localhost {
    server 127.0.0.1:8000;
}
map $http_upgrade $connection_upgrade { default upgrade; '' close; }
server {
    listen 443 ssl;
    ssl_certificate /etc/ssl/scorewire/fullchain.pem;
    ssl_certificate_key /etc/ssl/scorewire/privkey.pem;
    location /scores/ { proxy_pass http://localhost/; %s }
}
"""
WEBSOCKETS = "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection"
RECIPES = {
    "bare": "",
    "for WebSockets": f'{WEBSOCKETS} "upgrade";',
    "for WebSockets, by a map": f"{WEBSOCKETS} $connection_upgrade;",
}


@pytest.mark.parametrize("recipe", RECIPES)
async def test_a_visitor_reads_scores_and_is_not_taken_for_a_local_program(server, tmp_path, recipe):
    match = start(server, "Sweden", "Norway", id="cup")
    with (
        Nginx([server.port], tmp_path, SITE % RECIPES[recipe]) as nginx,
        httpx.Client(base_url=nginx.url, verify=nginx.tls, timeout=PATIENCE) as visitor,
    ):
        assert ok(visitor.get("/api/matches/cup")) == match
        assert not ok(visitor.get("/api/session"))["signed_in"]
        for headers in ({}, {"Connection": "Upgrade", "Upgrade": "h2c"}):
            answer = visitor.delete("/api/matches/cup", headers=headers)
            assert refused(answer) == (403, "forbidden") and "SCOREWIRE_TOKEN" in answer.text
        if RECIPES[recipe]:
            async with connect(f"{nginx.ws_url}/ws/matches/cup", ssl=nginx.tls, proxy=None) as viewer:
                assert "snapshot" in await viewer.recv()
            with pytest.raises(InvalidStatus, match="403"):
                await connect(f"{nginx.ws_url}/ws/ingest/cup", ssl=nginx.tls, proxy=None)
    assert get(server, "/api/matches/cup") == match
    ok(call(server, "DELETE", "cup"))
