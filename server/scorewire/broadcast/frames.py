"""Messages as they go on the wire. A server's frames are not masked, so one serves every client."""

from collections.abc import Iterator

import msgspec
from websockets.frames import Frame, Opcode

from scorewire.messages import Heartbeat, Message

_encode = msgspec.json.Encoder().encode


def frame(message: Message) -> bytes:
    return text_frame(_encode(message))


def text_frame(text: bytes) -> bytes:
    return Frame(Opcode.TEXT, text).serialize(mask=False)


def split_frames(frames: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each of some joined frames, with its text. RFC 6455, 5.2, has the three forms of a length."""
    start = 0
    while start < len(frames):
        length = frames[start + 1]
        text_start = start + {126: 4, 127: 10}.get(length, 2)
        end = text_start + (int.from_bytes(frames[start + 2 : text_start]) or length)
        yield frames[start:end], frames[text_start:end]
        start = end


HEARTBEAT = frame(Heartbeat())
