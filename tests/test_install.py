"""scorewire as others get it: from a wheel, from a git URL, and under a Procfile."""

import contextlib
import os
import re
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from tests.support.needs import ROOT, program
from tests.support.process import clean_environment
from tests.support.samples import SAMPLE_2
from tests.support.timing import PATIENCE

pytestmark = pytest.mark.timeout(900)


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
            with httpx.Client(base_url=f"http://127.0.0.1:{ready[1]}", timeout=PATIENCE) as client:
                yield client, ready[0]
        finally:
            process.terminate()
            process.communicate()


def assert_works_when_installed(requirement, folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    install = [sys.executable, "-m", "pip", "--python", folder / "env/bin/python", "install", "--quiet"]
    subprocess.run([*install, "--no-compile", requirement], check=True)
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


def test_the_procfile_binds_every_address_and_the_given_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    honcho = [sys.executable, "-m", "honcho", "-f", ROOT / "Procfile", "start", "--port", str(port)]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with serving(honcho, tmp_path, SCOREWIRE_TOKEN="secret", PATH=path, PYTHONUNBUFFERED="1") as (
        client,
        ready,
    ):
        assert ready == f"ready at http://0.0.0.0:{port}"
        assert client.post("/api/matches/final/items", content="0x781002").status_code == 401
        client.headers["Authorization"] = "Bearer secret"
        assert client.post("/api/matches/final/items", content="0x781002").json()["results"][0]["score"] == [
            2,
            0,
        ]
