"""A real nginx that runs the manual's configuration, docs/nginx.conf, before some nodes."""

import os
import re
import socket
import ssl
import subprocess

from tests.support.needs import ROOT, program
from tests.support.timing import PATIENCE

MAIN = """
daemon off;
{user}
pid nginx.pid;
error_log error.log warn;
{limits}
http {{
    access_log off;
    {temporary_paths}
    include site.conf;
}}
"""


def make_certificate(folder):
    """A self-signed certificate for 127.0.0.1, and its key."""
    certificate, key = folder / "fullchain.pem", folder / "privkey.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl", package="openssl"), *request.split(), *names.split()]
    subprocess.run([*command, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


class Nginx:
    """Serves `url` and `ws_url`, prefix included; `tls` is a client context that trusts it.

    `site` is the text of a configuration to run in place of the manual's, with its addresses and paths.
    """

    def __init__(self, upstream_ports, folder, site=None, limits="events { worker_connections 4096; }"):
        nginx = program("nginx", package="nginx")
        self._folder = folder / "nginx"
        self._folder.mkdir()
        self.tls = ssl.create_default_context(cafile=make_certificate(self._folder)[0])
        # nginx inherits a listening socket, so no other process can take the port, and
        # a client that comes before nginx is up waits in the backlog.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
            self._configure(upstream_ports, site or (ROOT / "docs" / "nginx.conf").read_text(), limits)
            command = [nginx, "-p", self._folder, "-c", "nginx.conf", "-e", "error.log"]
            listener.setblocking(False)
            environment = os.environ | {"NGINX": f"{listener.fileno()};"}
            self._process = subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()])
        self.url = f"https://127.0.0.1:{self.port}/scores"
        self.ws_url = f"wss://127.0.0.1:{self.port}/scores"
        self._await_handshake()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    @property
    def log(self):
        return (self._folder / "error.log").read_text()

    def close(self):
        self._process.terminate()
        self._process.wait(PATIENCE)

    def _configure(self, upstream_ports, site, limits):
        for pattern, ours in {
            r"(?: +server 127\.0\.0\.1:\d+(.*)\n)+": "".join(
                rf"server 127.0.0.1:{port}\1\n" for port in upstream_ports
            ),
            r"listen 443": f"listen 127.0.0.1:{self.port}",
            r"/etc/ssl/scorewire": str(self._folder),
        }.items():
            site, count = re.subn(pattern, ours, site)
            assert count, f"docs/nginx.conf no longer has {pattern}"
        (self._folder / "site.conf").write_text(site)
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        paths = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
        # Root's workers would otherwise run as nobody, who cannot enter the test's folder.
        user = "user root;" if os.geteuid() == 0 else ""
        (self._folder / "nginx.conf").write_text(MAIN.format(user=user, limits=limits, temporary_paths=paths))

    def _await_handshake(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as plain:
                self.tls.wrap_socket(plain, server_hostname="127.0.0.1").close()
        except OSError as error:
            self.close()
            raise AssertionError(f"nginx did not start:\n{self.log}") from error
