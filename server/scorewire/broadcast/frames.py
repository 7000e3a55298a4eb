"""Messages as they go on the wire. A server's frames are not masked, so one serves every client."""

import msgspec
from websockets.frames import Frame, Opcode

from scorewire.messages import Heartbeat, Message

_encode = msgspec.json.Encoder().encode


def frame(message: Message) -> bytes:
    return text_frame(_encode(message))


def text_frame(text: bytes) -> bytes:
    return Frame(Opcode.TEXT, text).serialize(mask=False)


HEARTBEAT = frame(Heartbeat())
