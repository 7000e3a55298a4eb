"""A reader who searches the server for a type's name finds one type."""

import ast
from collections import defaultdict

from tests.support.needs import ROOT

PACKAGE = ROOT / "server" / "scorewire"


def types_in(source):
    """The names of its classes, and of its aliases such as `Score = tuple[int, int]`."""
    module = ast.parse(source)
    yield from (node.name for node in ast.walk(module) if isinstance(node, ast.ClassDef))
    for node in module.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Subscript() | ast.BinOp()) if not name.isupper():
                yield name


def test_classes_and_aliases_count_as_types_and_constants_do_not():
    source = "class Match: ...\nScore = tuple[int, int]\nLIMIT = 1 << 20\nT = TypeVar('T')"
    assert list(types_in(source)) == ["Match", "Score"]


def test_no_two_types_share_a_name_even_but_for_an_underscore():
    files = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for name in types_in(path.read_text(encoding="utf-8")):
            files[name.lstrip("_")].append(path.relative_to(PACKAGE).as_posix())
    assert files["Match"] == ["model.py"]
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
