"""Joins a page's ES modules into one, since a browser needs a round trip for every six files that it fetches.

Each module becomes a function that returns its exports, and runs after those that it imports. This is no
parser: it knows the forms of `import` and `export` below, at the start of a line, and refuses any other.
"""

import posixpath
import re
from collections.abc import Callable

_FROM = re.compile(
    r'^(import|export) (?:\{([^}]*)\}|(?<=import )\* as (\w+)) from "(\.[^"]+)";', re.MULTILINE
)
_EXPORT = re.compile(r"^export ((?:const|class|(?:async )?function\*?) (?:(\w+)|\{([^}]*)\}))", re.MULTILINE)
_EXPORT_LET = re.compile(r"^export let (\w+)", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def bundle(entry: str, read: Callable[[str], str], folder: str) -> str:
    """`read` gives a module's text by its path. `folder` leads from the bundle's address to those paths."""
    linker = _Linker(read, folder)
    linker.add(entry)
    variables = "".join(f"let {name};\n" for name in linker.variables)
    return f"const $modules = {{}};\n{variables}{''.join(linker.functions)}"


class _Linker:
    def __init__(self, read: Callable[[str], str], folder: str) -> None:
        self.functions: list[str] = []
        self.variables: dict[str, str] = {}
        """The module of each `export let`. Importers must see its changes, so all modules share the name."""
        self._read = read
        self._folder = folder
        self._exports: dict[str, dict[str, str]] = {}
        self._begun: set[str] = set()

    def add(self, path: str) -> None:
        if path in self._exports:
            return
        if path in self._begun:
            raise ValueError(f"{path} imports itself, by way of other modules.")
        self._begun.add(path)
        exports: dict[str, str] = {}
        text = _FROM.sub(lambda found: self._link(path, found, exports), self._read(path))
        for _, name, pattern in _EXPORT.findall(text):
            exports |= {each: each for each in re.findall(r"(\w+)\s*(?:,|$)", name or pattern)}
        for name in _EXPORT_LET.findall(text):
            if self.variables.setdefault(name, path) != path:
                raise ValueError(f"{path} and {self.variables[name]} both export a variable {name}.")
        text = _EXPORT_LET.sub(r"\1", _EXPORT.sub(r"\1", text))
        if other := _OTHER_FORM.search(text):
            raise ValueError(f"{path} has a form that cannot be bundled: {other[0]}")
        text = text.replace("import.meta.url", f'new URL("{self._folder}{path}", import.meta.url).href')
        returned = ", ".join(f"{name}: {value}" for name, value in exports.items())
        self.functions.append(f'$modules["{path}"] = (() => {{\n{text}\nreturn {{ {returned} }};\n}})();\n')
        self._exports[path] = exports

    def _link(self, path: str, statement: re.Match[str], exports: dict[str, str]) -> str:
        """The declaration that takes the place of an `import … from` or an `export … from`."""
        keyword, names, namespace, relative = statement.groups()
        source = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
        self.add(source)
        module = f'$modules["{source}"]'
        if namespace:
            return f"const {namespace} = {module};"
        bindings = {}
        for name, alias in re.findall(r"(\w+)(?: as (\w+))?", names):
            if name in self._exports[source]:
                bindings[alias or name] = f"{module}.{name}"
            elif alias or keyword == "export" or self.variables.get(name) != source:
                raise ValueError(f"{path} cannot take {name} from {source}.")
        if keyword == "export":
            exports |= bindings
            return ""
        return " ".join(f"const {name} = {value};" for name, value in bindings.items())
