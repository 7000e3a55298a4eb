"""Programs and data that some tests need. Under CI a missing program fails the test."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("TEST_DATA", ROOT.parent / "shared" / "data"))


def program(*names, package):
    """The path of the first of these programs that is installed."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"Needs {names[0]}: install the package {package}.")


def data_file(name):
    """Real games are other people's data, so they are not in this repository."""
    if not (DATA / name).exists():
        pytest.skip(f"Needs the data file {name}: set TEST_DATA to the folder that holds it.")
    return DATA / name
