"""scorewire as others get it: from a wheel, from a git URL, on old dependencies, and under a Procfile."""

import contextlib
import os
import re
import socket
import subprocess
import sys
import tomllib
import zipfile
from itertools import chain
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement

from tests.support.needs import ROOT, program
from tests.support.nginx import make_certificate
from tests.support.process import clean_environment
from tests.support.redis import RedisServer
from tests.support.samples import SAMPLE_2
from tests.support.stores import refusal_to_serve
from tests.support.timing import PATIENCE

pytestmark = [pytest.mark.extended, pytest.mark.timeout(900)]


@contextlib.contextmanager
def serving(command, folder, **environment):
    options = {
        "stdout": subprocess.PIPE,
        "text": True,
        "cwd": folder,
        "env": clean_environment(**environment),
    }
    with subprocess.Popen(command, **options) as process:
        try:
            ready = next(
                found for line in process.stdout if (found := re.search(r"ready at \S+:(\d+)", line))
            )
            with httpx.Client(
                base_url=f"http://127.0.0.1:{ready[1]}", timeout=PATIENCE, trust_env=False
            ) as client:
                yield client, process.stdout
        finally:
            process.terminate()
            process.communicate()


def install(folder, *requirements):
    """Makes a virtual environment, and returns its Python."""
    python = folder / "env/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", python]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", *requirements], cwd=ROOT, check=True)
    return python


def assert_works_when_installed(requirement, folder):
    install(folder, requirement)
    with serving([folder / "env/bin/scorewire", "serve", "--port", "0"], folder) as (client, _):
        answer = client.post("/api/matches/final/items", content="\n".join(SAMPLE_2))
        assert answer.json()["results"][-1]["score"] == [25, 29]
        for path in ("/", "/matches/final", "/matches/final/overlay", "/ops"):
            files = re.findall(r'"[./]*(static/[^"]+)"', client.get(path).raise_for_status().text)
            assert files and all(client.get(f"/{file}").is_success for file in files)
    assert (folder / "scorewire.db").is_file()


def test_a_wheel_built_from_the_sdist_serves_pages_and_takes_items(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT], check=True)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as contents:
        assert {"scorewire/py.typed", "scorewire/journal/redis.lua"} <= set(contents.namelist())
    assert_works_when_installed(wheel, tmp_path)


def test_an_install_from_a_git_url_serves_pages_and_takes_items(tmp_path):
    program("git", package="git")
    if not (ROOT / ".git").exists():
        pytest.skip("This copy is not a git checkout.")
    assert_works_when_installed(f"git+{ROOT.as_uri()}", tmp_path)


def test_the_lowest_allowed_versions_pass_the_smoke_test(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [lines for name, lines in project["optional-dependencies"].items() if name != "dev"]
    lowest = []
    for requirement in map(Requirement, chain(project["dependencies"], *extras)):
        if requirement.marker is None or requirement.marker.evaluate():
            (bound,) = (clause.version for clause in requirement.specifier if clause.operator == ">=")
            lowest.append(f"{requirement.name}=={bound}")
    # By the file that a platform installs from, so that this tries it too.
    python = install(tmp_path, "--requirement", "requirements.txt", *lowest)
    smoke = [python, "-m", "pytest", "--noconftest", "--config-file", os.devnull, "-p", "no:cacheprovider"]
    subprocess.run(
        [*smoke, "tests/test_smoke.py"], cwd=ROOT, env=clean_environment(TEST_FORK="0"), check=True
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def procfile(folder, port=None, **environment):
    """Runs the Procfile, as a platform does."""
    honcho = [sys.executable, "-m", "honcho", "-f", ROOT / "Procfile", "start"]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {"REDIS_URL": "", "SCOREWIRE_TOKEN": "secret", "PYTHONUNBUFFERED": "1"} | environment
    return serving([*honcho, "--port", str(port or free_port())], folder, PATH=path, **environment)


def line_with(text, output):
    return next(line for line in output if text in line)


def test_the_procfile_serves_both_address_families_on_the_given_port(tmp_path):
    port = free_port()
    with procfile(tmp_path, port) as (client, output):
        assert client.base_url.port == port
        assert client.post("/api/matches/final/items", content="0x781002").status_code == 401
        if socket.has_dualstack_ipv6() and can_bind("::1"):
            assert client.get(f"http://[::1]:{port}/readyz").is_success
        assert str(tmp_path / "scorewire.db") in line_with("Matches are kept", output)


def can_bind(address):
    with contextlib.suppress(OSError), socket.create_server((address, 0), family=socket.AF_INET6):
        return True
    return False


def test_the_procfile_keeps_matches_in_the_platforms_redis_unless_a_store_is_named(tmp_path):
    certificate, key = make_certificate(tmp_path)
    port = free_port()
    tls = {"tls_port": port, "tls_cert_file": certificate, "tls_key_file": key, "tls_auth_clients": "no"}
    url = f"rediss://:a-password@127.0.0.1:{port}"
    with RedisServer(tmp_path, requirepass="a-password", **tls) as redis:
        refusal = refusal_to_serve(url)
        assert "SCOREWIRE_REDIS_OPTIONS" in refusal and "a-password" not in refusal
        for options in (f"ssl_ca_certs={certificate}", "ssl_cert_reqs=none"):
            redis.client.flushall()
            with procfile(tmp_path, REDIS_URL=url, SCOREWIRE_REDIS_OPTIONS=options) as (client, output):
                client.headers["Authorization"] = "Bearer secret"
                assert client.post("/api/matches/final/items", content="0x781002").is_success
                assert line_with("Matches are kept", output).endswith(f" in Redis at 127.0.0.1:{port}\n")
            assert redis.client.dbsize() and not (tmp_path / "scorewire.db").exists()
        with procfile(tmp_path, REDIS_URL=url, SCOREWIRE_STORE="mine.db") as (_, output):
            assert line_with("Matches are kept", output).endswith("mine.db\n")
