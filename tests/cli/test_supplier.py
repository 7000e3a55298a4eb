"""`feed tcp://HOST:PORT`, against a supplier on loopback."""

import signal
import socket
import struct
from queue import Queue

import pytest

from scorewire.cli import supplier as supplier_module
from scorewire.cli.supplier import SupplierStream
from scorewire.cli.unstored import UnstoredItems
from scorewire.errors import BadRequest
from tests.support.samples import SAMPLE_1
from tests.support.timing import PATIENCE


class Supplier:
    """Holds its port from the start, and refuses connections until it first accepts one."""

    def __init__(self):
        self.listener = socket.socket()
        self.listener.bind(("127.0.0.1", 0))
        self.listener.settimeout(PATIENCE)
        self.url = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"

    def accept(self):
        self.listener.listen()
        return self.listener.accept()[0]

    def send_and_close(self, text):
        with self.accept() as connection:
            connection.sendall(text.encode())


@pytest.fixture
def supplier():
    supplier = Supplier()
    with supplier.listener:
        yield supplier


def lines(items):
    return "".join(f"{item}\r\n" for item in items)


def says(feed, text):
    while text not in (line := feed.stderr.readline().decode()):
        assert line, f"It ended without saying {text!r}."


async def test_it_outlasts_the_suppliers_drops_and_the_servers_restart(shell, scorewire_server, supplier):
    feed = shell.start("feed", supplier.url, "--match", "final")
    says(feed, f"Cannot reach {supplier.url} (Connection refused). Waiting for the supplier.")
    async with scorewire_server.subscribe("final") as match:
        supplier.send_and_close(lines(SAMPLE_1[:5]) + SAMPLE_1[5][:-2])
        says(feed, f"Left out {SAMPLE_1[5][:-2]!r}")
        await match.wait_for(lambda match: len(match.events) == 5, PATIENCE)
        async with scorewire_server.outage():
            supplier.send_and_close(lines(SAMPLE_1[5:10]))
            says(feed, "Retrying until the server is back.")
            with supplier.accept() as connection:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            supplier.send_and_close(lines(SAMPLE_1[10:]))
        await match.wait_for(lambda match: len(match.events) == len(SAMPLE_1), PATIENCE)
    assert [result.item for result in await scorewire_server.items("final")] == list(SAMPLE_1)
    feed.send_signal(signal.SIGINT)
    code, output, _ = shell.finish(feed)
    assert code == 130
    assert "accepted. The score is" in output


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_a_stop_while_the_server_is_away_prints_what_it_has_not_stored(
    shell, scorewire_server, supplier, stop
):
    feed = shell.start("feed", supplier.url, "--match", "final")
    supplier.send_and_close(lines([*SAMPLE_1[:2], "0xoops"]))
    assert feed.stdout.readline().startswith(b"Item 3 (invalid")
    async with scorewire_server.outage():
        supplier.send_and_close(lines(SAMPLE_1[2:4]))
        says(feed, "Retrying until the server is back.")
        supplier.send_and_close(lines(["Welcome", *SAMPLE_1[2:6]]) + "0x")
        says(feed, "Left out '0x'")
        feed.send_signal(stop)
        code, output, errors = shell.finish(feed)
    assert (code, output.split(":")[0]) == (128 + stop, "3 items")
    assert f"4 items may not be stored. Feed again: {' '.join(SAMPLE_1[2:6])}\n" in errors


@pytest.mark.parametrize(
    ("connections", "items"),
    [
        (["0x781002\n0xf01", "0xf0101f\n"], ["0x781002", "0xf0101f"]),
        (["0x781002\n0xf01", "01f\n0x1e0102f\n"], ["0x781002", "0x1e0102f"]),
        (["0x781002\n", "1e0102f\n0x2b0202a\n"], ["0x781002", "0x2b0202a"]),
        (["0x78", "1002\n0xf0101f\n"], ["0xf0101f"]),
        (["781002\nf01", "01f\n1e0102f\n"], ["781002", "1e0102f"]),
        (["781002\nf01", "f0101f\n"], ["781002", "f0101f"]),
        (["0x781002, 0xf0101f, 0x1e0", "0x1e0102f "], ["0x781002", "0xf0101f", "0x1e0102f"]),
        (["Game feed 2016\n0x781002\r", "Game feed 20"], ["Game feed 2016", "0x781002"]),
        (["0x781002\n" + "1" * 66_000, "0xf0101f\n"], ["0x781002", "0xf0101f"]),
    ],
    ids=range(9),
)
def test_only_whole_words_come_through_a_drop(supplier, connections, items):
    supplier.listener.listen()
    with SupplierStream(supplier.url) as stream:
        unstored = UnstoredItems(stream)
        for text in [*connections, "The end\n"]:
            supplier.send_and_close(text)
        received = next(lot for lot in unstored if "The end" in lot)
    assert received[:-1] == items


def test_a_silence_is_mentioned_and_the_connection_is_kept(supplier, monkeypatch):
    notes = Queue()
    monkeypatch.setattr(supplier_module, "QUIET_SECONDS", 0.05)
    monkeypatch.setattr(supplier_module, "note", notes.put)
    supplier.listener.listen()
    with SupplierStream(supplier.url) as stream:
        unstored = UnstoredItems(stream)
        assert notes.get(timeout=PATIENCE).startswith("Connected")
        assert notes.get(timeout=PATIENCE).endswith("Still connected.")
        supplier.send_and_close("0x781002\n")
        assert next(iter(unstored)) == ["0x781002"]
        assert notes.get(timeout=PATIENCE).endswith("is sending again.")


@pytest.mark.parametrize(
    "url",
    [
        "tcp://127.0.0.1",
        "tcp://:9000",
        "tcp://127.0.0.1:99999",
        "udp://127.0.0.1:9000",
        "tcp://a..b:1",
        "tcp://[::1",
    ],
)
def test_a_bad_address_is_refused_with_a_good_one(url):
    with pytest.raises(BadRequest, match="tcp://HOST:PORT"):
        SupplierStream(url)
