"""Messages as they go on the wire. A server's frames are not masked, so one serves every client."""

import msgspec
from websockets.frames import Frame, Opcode

from scorewire.messages import Heartbeat, Message

_encode = msgspec.json.Encoder().encode


def frame(message: Message) -> bytes:
    return Frame(Opcode.TEXT, _encode(message)).serialize(mask=False)


HEARTBEAT = frame(Heartbeat())
