"""Answers that may be too long to hold in memory, made and sent a piece at a time."""

from collections.abc import AsyncIterator, Iterable, Iterator
from itertools import islice

import msgspec
from starlette.responses import StreamingResponse

from scorewire.node.slicer import Slicer

_PARTS_OF_A_PIECE = 512


def streamed(slicer: Slicer, parts: Iterator[bytes], media_type: str) -> StreamingResponse:
    """An answer in pieces, each made only once the reader has taken enough of the last."""

    async def pieces() -> AsyncIterator[bytes]:
        while True:
            piece: list[bytes] = []
            await slicer.run(map(piece.append, islice(parts, _PARTS_OF_A_PIECE)))
            if not piece:
                return
            yield b"".join(piece)

    return StreamingResponse(pieces(), media_type=media_type)


def json_list(name: str, values: Iterable[msgspec.Struct]) -> Iterator[bytes]:
    """The parts of `{name: values}`."""
    yield b'{"%b":[' % name.encode()
    for index, value in enumerate(values):
        yield (b"," if index else b"") + msgspec.json.encode(value)
    yield b"]}"
