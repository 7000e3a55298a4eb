"""A loopback relay that stands for a phone's line: it delays, loses answers, and goes down."""

import contextlib
import queue
import re
import socket
import threading
import time

_WRITE = re.compile(rb"(POST|PUT|PATCH|DELETE) /api/matches")


class Relay:
    """Stands before the server on `upstream_port`. Use it in a `with`, and set these at any time:

    `round_trip`: the seconds that it adds, half in each direction. A new connection costs one more.
    `answers_to_lose`: so many of the next writes to a match reach the server, and then lose their line.
    `answering`: an event. While it is clear, the answers to such writes wait, and all else passes.
    """

    def __init__(self, upstream_port):
        self.round_trip = 0
        self.answers_to_lose = 0
        self.answering = threading.Event()
        self.answering.set()
        self._upstream = ("127.0.0.1", upstream_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._is_up = True
        self._closing = False
        self._sockets = []
        self._threads = []
        self._start(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._closing = True
        self.answering.set()
        # Closing a listener does not wake a thread that waits in accept(); a connection does.
        socket.create_connection(self._listener.getsockname()).close()
        self._threads[0].join()
        self.go_down()
        for thread in self._threads:
            thread.join()
        for end in [self._listener, *self._sockets]:
            end.close()

    def go_down(self):
        self._is_up = False
        _cut(*self._sockets)

    def come_back(self):
        self._is_up = True

    def _start(self, target, *args):
        self._threads.append(threading.Thread(target=target, args=args, daemon=True))
        self._threads[-1].start()

    def _accept(self):
        while not self._closing:
            client, server = self._listener.accept()[0], socket.socket()
            self._sockets += [client, server]
            if not self._is_up or server.connect_ex(self._upstream):
                _cut(client)
                continue
            writing, connected_at = threading.Event(), time.monotonic() + self.round_trip
            for source, sink, check in [(client, server, _note_write), (server, client, self._pass_answer)]:
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                on_its_way = queue.SimpleQueue()
                self._start(self._read, source, on_its_way, connected_at)
                self._start(_deliver, on_its_way, source, sink, check, writing)

    def _read(self, source, on_its_way, connected_at):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                on_its_way.put((max(time.monotonic(), connected_at) + self.round_trip / 2, data))
        on_its_way.put(None)

    def _pass_answer(self, data, writing):
        if not writing.is_set():
            return True
        writing.clear()
        self.answering.wait()
        if not self.answers_to_lose:
            return True
        self.answers_to_lose -= 1
        return False


def _note_write(data, writing):
    if _WRITE.match(data):
        writing.set()
    return True


def _deliver(on_its_way, source, sink, may_pass, writing):
    with contextlib.suppress(OSError):
        for due, data in iter(on_its_way.get, None):
            time.sleep(max(0, due - time.monotonic()))
            if not may_pass(data, writing):
                break
            sink.sendall(data)
    _cut(source, sink)


def _cut(*ends):
    for end in ends:
        with contextlib.suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
