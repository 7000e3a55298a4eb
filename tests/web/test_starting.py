"""Where `serve` listens, what it says of that, and the surroundings in which it starts."""

import re
import socket
import subprocess
import threading
from queue import SimpleQueue

import httpx
import ifaddr
import pytest

from scorewire.node.settings import Settings
from scorewire.web.network import network_host
from scorewire.web.server import Server
from tests.support.process import SCOREWIRE, clean_environment
from tests.support.stores import run
from tests.support.timing import PATIENCE


def first_line(folder, *options, **environment):
    command, env = [*SCOREWIRE, "serve", *options], clean_environment(**environment)
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as process:
        line = process.stdout.readline()
        process.terminate()
    return line


def test_the_variable_that_kubernetes_sets_for_a_service_is_not_taken_for_the_port(tmp_path):
    assert "ready at" in first_line(tmp_path, SCOREWIRE_PORT="tcp://10.96.0.7:8000", PORT="0")
    assert "'eighty' is not a number" in run("serve", env={"SCOREWIRE_PORT": "eighty"}, cwd=tmp_path).stderr


def test_a_platform_that_wipes_its_disk_takes_only_a_store_that_is_named(tmp_path):
    for variable, platform in [("DYNO", "Heroku"), ("K_SERVICE", "Cloud Run")]:
        done = run("serve", "--port", 0, env={variable: "web", "SCOREWIRE_STORE": ""}, cwd=tmp_path)
        assert done.returncode == 2 and platform in done.stderr and "SCOREWIRE_STORE" in done.stderr
    assert not list(tmp_path.iterdir())
    for options in (["--store", "scorewire.db"], ["--demo"]):
        assert "ready at" in first_line(tmp_path, "--port", "0", *options, DYNO="web.1")


def test_the_address_for_phones_is_the_networks_and_not_a_containers(monkeypatch):
    def adapters(**addresses):
        found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    adapters(
        lo="127.0.0.1", virbr0="192.168.122.1", docker0="172.17.0.1", eth0="169.254.3.3", wlan0="10.0.0.9"
    )
    assert network_host("0.0.0.0") == network_host("::") == "10.0.0.9"
    assert (network_host("192.168.1.5"), network_host("localhost")) == ("192.168.1.5", None)
    adapters(lo="127.0.0.1")
    assert network_host("0.0.0.0") is None


def test_a_server_on_every_address_prints_and_links_to_the_one_on_the_network(serve):
    if (host := network_host("0.0.0.0")) is None:
        pytest.skip("This machine is on no network.")
    link = ["token", "add", "table", "--role", "scorer", "--court", "c1", "--link", "--token", "secret"]
    server = serve("--host", "0.0.0.0", token="secret")
    assert f"ready at http://{host}:{server.port}" in server.log
    assert re.match(rf"http://{host}:{server.port}/courts/c1/score#", run(*link, "--url", server.url).stdout)
    assert host not in httpx.get(f"{server.url}/api/session").text
    assert "--host 0.0.0.0" in run(*link, "--url", serve(token="secret").url).stderr


def test_a_listener_that_is_closed_under_the_server_is_opened_again(monkeypatch):
    """As asyncio closes it on Windows when an accept fails."""
    monkeypatch.setattr("scorewire.web.server.LISTENER_CHECK_SECONDS", 0.01)
    server, urls, listeners = Server(Settings(port=0, store=":memory:")), SimpleQueue(), SimpleQueue()
    create = socket.create_server

    def noting(*arguments, **options):
        listeners.put(listener := create(*arguments, **options))
        return listener

    monkeypatch.setattr(socket, "create_server", noting)
    (thread := threading.Thread(target=server.run, args=[urls.put])).start()
    try:
        url, first = urls.get(timeout=PATIENCE), listeners.get()
        assert httpx.get(f"{url}/healthz", timeout=PATIENCE).is_success
        loop, uvicorn = server._running
        loop.call_soon_threadsafe(uvicorn.servers[0].close)
        assert listeners.get(timeout=PATIENCE) is not first
        assert httpx.get(f"{url}/healthz", timeout=PATIENCE).is_success
    finally:
        server.stop()
        thread.join(PATIENCE)
