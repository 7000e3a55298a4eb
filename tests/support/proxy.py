"""A loopback TCP proxy that fails as networks do: silently, or by cutting its connections."""

import contextlib
import socket
import threading


class Proxy:
    """Stands before the server on `upstream_port`, and listens on `port`. Use it in a `with`.

    A connection that has lost bytes stays deaf in that direction for good, as it does when a router
    forgets it: TCP never delivers a stream with a hole. After `recover()`, the others carry traffic.
    `swallowed` is an event, set once anything has been dropped.
    """

    def __init__(self, upstream_port):
        self.upstream_port = upstream_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url, self.ws_url = f"http://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.port}"
        self._dropping = {"to_server": False, "to_client": False}
        self.swallowed = threading.Event()
        self._closing = False
        self._sockets = []
        self._pumps = []
        self._acceptor = _started(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def drop(self, *, to_server=True, to_client=True):
        """Swallow what travels in these directions, closes included, and tell neither end."""
        self._dropping = {"to_server": to_server, "to_client": to_client}

    def recover(self):
        self.drop(to_server=False, to_client=False)

    def cut(self):
        """End every open connection, so that both ends notice. New ones are still accepted."""
        for end in list(self._sockets):
            _shut(end, socket.SHUT_RDWR)

    def close(self):
        if self._closing:
            return
        self._closing = True
        # Closing a listener does not wake a thread that waits in accept(); a connection does.
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._acceptor.join()
        self.cut()
        for pump in self._pumps:
            pump.join()
        for end in [self._listener, *self._sockets]:
            end.close()

    def _accept(self):
        while not self._closing:
            client, _ = self._listener.accept()
            self._sockets.append(client)
            if not self._closing:
                self._join(client)

    def _join(self, client):
        try:
            server = socket.create_connection(("127.0.0.1", self.upstream_port))
        except OSError:
            _shut(client, socket.SHUT_RDWR)
            return
        self._sockets.append(server)
        self._pumps.append(_started(self._pump, client, server, "to_server"))
        self._pumps.append(_started(self._pump, server, client, "to_client"))

    def _pump(self, source, sink, direction):
        deaf = False
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                deaf = deaf or self._dropping[direction]
                if deaf:
                    self.swallowed.set()
                else:
                    sink.sendall(data)
        if not (deaf or self._dropping[direction]):
            _shut(sink, socket.SHUT_WR)


def _started(target, *args):
    thread = threading.Thread(target=target, args=args, daemon=True)
    thread.start()
    return thread


def _shut(end, how):
    with contextlib.suppress(OSError):
        end.shutdown(how)
