"""A node as it is deployed: behind nginx with TLS, configured as in the manual. The two share one core.

It is `paced`, straight and through nginx, and also gives each one's CPU time. It needs OpenSSL's headers.
"""

import contextlib
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench.load.fanload import audience
from bench.load.process import Failure, Process, free_port, running
from bench.load.report import HEALTH, Figures
from bench.load.rig import Rig
from bench.load.servers import NGINX, SERVERS, nginx_room
from bench.load.workloads.fanout import PACED_ITEMS

MANUAL = Path(__file__).parents[3] / "docs" / "nginx.conf"
PREFIX = "/scores"
DIRECT, PROXIED = "Straight to the node", "Through nginx, with TLS"
MAIN = """
daemon off;
master_process off;
pid nginx.pid;
events {{ worker_connections {connections}; }}
http {{
    access_log off;
    {temporary_paths}
    {site}
}}
"""
COLUMNS = {
    "last_viewer_p50_ms": "ms to the last viewer",
    "node_us": "Node's CPU µs a delivery",
    "nginx_us": "nginx's CPU µs a delivery",
    "nginx_kib": "nginx's KiB a viewer",
    "connect": "Seconds to accept them",
}


def measure(rig: Rig) -> None:
    if not (Path(NGINX).exists() and shutil.which("openssl") and Path("/usr/include/openssl/ssl.h").exists()):
        rig.report.say("Skipped: TLS needs nginx, openssl and its headers (Debian: libssl-dev).")
        return
    # Fewer than the arena, since a TLS handshake takes milliseconds and nginx has two open files for each.
    viewers = max(1, rig.plan.arena // 4)
    results = rig.repeat("TLS", [DIRECT, PROXIED], lambda case: _round(rig, viewers, case))
    rig.report.table(
        f"Behind nginx with TLS: one item at a time to {viewers:,} viewers",
        ["Way", *COLUMNS.values(), *HEALTH],
        [[case, *map(rounds.spread, COLUMNS), *rounds.health()] for case, rounds in results.items()],
    )


def _round(rig: Rig, viewers: int, case: str) -> Figures:
    port = free_port()
    with SERVERS["scorewire"].start(rig) as relay, _nginx(rig, port, relay.viewer_port, viewers) as nginx:
        if case == PROXIED:
            relay = relay._replace(viewer_port=port, viewer_path=PREFIX + relay.viewer_path)
        empty = nginx.memory_kib()
        with audience(rig, relay, viewers, tls=case == PROXIED) as seated:
            node_before, nginx_before = relay.process.cpu_seconds(), nginx.cpu_seconds()
            figures = seated.paced(PACED_ITEMS)
            return figures | {
                "node_us": 1e6 * (relay.process.cpu_seconds() - node_before) / figures["deliveries"],
                "nginx_us": 1e6 * (nginx.cpu_seconds() - nginx_before) / figures["deliveries"],
                "nginx_kib": (nginx.memory_kib() - empty) / viewers,
                "connect": seated.connect_seconds,
            }


@contextlib.contextmanager
def _nginx(rig: Rig, port: int, node_port: int, viewers: int) -> Iterator[Process]:
    folder = rig.new_path("nginx")
    folder.mkdir()
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1"
    files = "-out fullchain.pem -keyout privkey.pem"
    subprocess.run(f"openssl {request} {files}".split(), cwd=folder, check=True, capture_output=True)
    site = MANUAL.read_text()
    for pattern, ours in {
        r"( +server 127\.0\.0\.1:\d+.*;\n)+": f"server 127.0.0.1:{node_port};\n",
        r"listen 443": f"listen 127.0.0.1:{port}",
        r"/etc/ssl/scorewire": str(folder),
    }.items():
        site, count = re.subn(pattern, ours, site)
        if not count:
            raise Failure(f"{MANUAL} no longer has {pattern}.")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    paths = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        MAIN.format(connections=nginx_room(2 * viewers), temporary_paths=paths, site=site)
    )
    with running([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], rig.cores.server, port) as nginx:
        yield nginx
