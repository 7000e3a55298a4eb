"""The npm package, installed into somebody's project."""

import shutil
import subprocess
import sys
import tomllib
from json import loads
from pathlib import Path

import pytest

from tests.support.needs import ROOT, program
from tests.support.process import clean_environment
from tests.support.timing import PATIENCE

PACKED = ["js/testing.d.ts", "js/testing.js", "static/scorewire.d.ts", "static/scorewire.js"]


def run(folder, name, *arguments):
    environment = clean_environment(SCOREWIRE_TOKEN="for some other server", SCOREWIRE_STORE="/nowhere")
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    command = [program(name, package="nodejs" if name == "node" else name), *arguments]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=6 * PATIENCE
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, source):
    (folder / "package.json").write_text('{"type": "module"}')
    run(folder, "npm", "install", "--offline", "--no-audit", "--no-fund", source)
    package = folder / "node_modules" / "scorewire"
    return sorted(str(path.relative_to(package)) for path in package.rglob("*/*.*"))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    archive = run(folder, "npm", "pack", "--silent", ROOT).strip()
    assert install(folder, f"./{archive}") == PACKED
    return folder


def test_the_package_has_the_servers_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert loads((ROOT / "package.json").read_text())["version"] == version


@pytest.mark.extended
def test_a_git_url_installs_the_same_files(tmp_path):
    repository = tmp_path / "repository"
    for folder in ("js", "static"):
        shutil.copytree(ROOT / folder, repository / folder)
    shutil.copy(ROOT / "package.json", repository)
    for words in ("init", "add .", "-c user.name=test -c user.email=test@localhost commit -m package"):
        run(repository, "git", *words.split())
    assert install(tmp_path, f"git+{repository.as_uri()}") == PACKED


@pytest.mark.extended
def test_its_test_server_passes_its_own_tests(project):
    shutil.copytree(ROOT / "tests/js/package", project, dirs_exist_ok=True)
    assert "# fail 0" in run(
        project, "node", "--experimental-websocket", "--test-reporter=tap", "server.test.js"
    )
