"""An HTTP server on loopback that stands for a client's webhook or a chat service."""

import json
import queue
import socket
import threading
import time
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.timing import PATIENCE

HANG_UP, SAY_NOTHING = "hang up", "say nothing"


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes
    at: float
    port: int

    @property
    def json(self):
        return json.loads(self.body)


class Receiver:
    """Gives the `answers` in turn, and then `usual`: a status, (status, headers), HANG_UP or SAY_NOTHING."""

    def __init__(self):
        self.answers, self.usual = deque(), 204
        self.body = b""
        """Of any answer but a 204."""
        self.requests = queue.Queue()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.receiver = self
        self._server.handle_error = lambda *_: None  # Tests kill senders in mid-request.
        self.address = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.address}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def next(self):
        return self.requests.get(timeout=2 * PATIENCE)

    def take(self, count):
        return [self.next() for _ in range(count)]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        receiver = self.server.receiver
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = receiver.answers.popleft() if receiver.answers else receiver.usual
        headers = {name.lower(): value for name, value in self.headers.items()}
        receiver.requests.put(Request(self.path, headers, body, time.time(), self.client_address[1]))
        if answer == SAY_NOTHING:
            self.rfile.read()
        if answer in (HANG_UP, SAY_NOTHING):
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        status, headers = answer if isinstance(answer, tuple) else (answer, {})
        self.send_response(status)
        for name, value in (
            headers | ({} if status == 204 else {"Content-Length": len(receiver.body)})
        ).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(receiver.body if status != 204 else b"")

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass
