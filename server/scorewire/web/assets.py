"""The files of `static/`, and each page's script and styles under an address that holds their hash.

A page's file holds its own head, a blank line and its body, which go into `parts/frame.html`. It may
include other parts. A proxy may add a path prefix, so all links are relative: `{root}` leads to the root.

All is read once, as the server starts, so an upgrade on disk changes nothing under a running server.
"""

import gzip
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scorewire.web.bundle import bundle

_INCLUDE = re.compile(r"<!-- include (\S+) -->")
_STYLESHEETS = re.compile(r'(?:<link rel="stylesheet" href="static/[^"]+">\n)+')
_LINK = re.compile(r'(type="module" )?(src|href)="static/([^"]+\.(?:js|svg))"')


@dataclass
class Asset:
    body: bytes

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.body).hexdigest()[:16]

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.body, compresslevel=5, mtime=0)


class Assets:
    def __init__(self, folder: Path, roots: Mapping[str, str]) -> None:
        """`roots` has each page's `{root}`, such as "../". Any other page keeps the placeholder."""
        self._roots = roots
        files = (file for file in folder.rglob("*") if file.is_file())
        self._sources = {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}

    @cached_property
    def by_path(self) -> dict[str, Asset]:
        """All that is served under /static/. A page there names only versioned addresses."""
        served = {path: Asset(body) for path, body in self._sources.items()}
        for path in self._sources:
            if path.endswith(".html") and "/" not in path:
                page = self._versioned_page(path, served)
                served[path] = Asset(page.replace("{root}", self._roots.get(path, "{root}")).encode())
        return served

    def is_versioned(self, path: str) -> bool:
        return path in self.by_path and path not in self._sources

    def _assembled(self, page: str) -> str:
        head, body = self._text(page).split("\n\n", 1)
        body = _INCLUDE.sub(lambda found: self._text(found[1]), body)
        return self._text("parts/frame.html").format(head=head, body=body)

    def _versioned_page(self, page: str, served: dict[str, Asset]) -> str:
        """The page with one stylesheet and one module, which are added to `served`."""

        def publish(path: str, text: str) -> str:
            asset = Asset(text.encode())
            served.setdefault(f"{asset.version}/{path}", asset)
            return f"{{root}}static/{asset.version}/{path}"

        def join_styles(links: re.Match[str]) -> str:
            text = "\n".join(map(self._text, re.findall(r'static/([^"]+)', links[0])))
            address = publish(page.replace(".html", ".css"), text)
            return f'<link rel="stylesheet" href="{address}">\n'

        def link(found: re.Match[str]) -> str:
            module, attribute, path = found.groups("")
            text = bundle(path, self._text, "../" * (path.count("/") + 1)) if module else self._text(path)
            return f'{module}{attribute}="{publish(path, text)}"'

        text = _LINK.sub(link, _STYLESHEETS.sub(join_styles, self._assembled(page)))
        # The first file to be asked for reuses the page's open connection, so let that be the largest.
        for script in re.findall(r'type="module" src="([^"]+)"', text):
            text = text.replace("<link ", f'<link rel="modulepreload" href="{script}">\n<link ', 1)
        return text

    def _text(self, path: str) -> str:
        return self._sources[path].decode().replace("\r\n", "\n")  # Git on Windows may have changed them.
