"""Reading what a server says, including what only a newer one would say."""

from functools import cache
from types import UnionType
from typing import TypeVar, get_args

import msgspec

from scorewire.calls import Problem, Refusal
from scorewire.errors import ERRORS_BY_CODE, ScorewireError, Unavailable
from scorewire.messages import Message

Body = TypeVar("Body")


class _Envelope(msgspec.Struct):
    type: str


def read_body(data: bytes | str, shape: type[Body]) -> Body:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _not_ours(error) from None


def read_message(frame: bytes | str, known: UnionType) -> Message | None:
    """The frame as one of the `known` messages, or None if it is of some other type."""
    try:
        return _decoder(known).decode(frame)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        if read_body(frame, _Envelope).type in (shape.__struct_config__.tag for shape in get_args(known)):
            raise _not_ours(error) from None
        return None


@cache
def _decoder(known: UnionType) -> msgspec.json.Decoder[Message]:
    return msgspec.json.Decoder(known)


def _not_ours(error: Exception) -> ScorewireError:
    return ScorewireError(f"The answer is not scorewire's ({error}). Check the URL.")


def as_error(problem: Problem, status: int = 500) -> ScorewireError:
    if known := ERRORS_BY_CODE.get(problem.code):
        return known(problem.message, problem.field)
    error = ScorewireError(problem.message, problem.field)
    error.code, error.status = problem.code, status
    return error


def read_refusal(url: str, status: int, body: bytes) -> ScorewireError:
    try:
        return as_error(read_body(body, Refusal).error, status)
    except ScorewireError:
        # A proxy answers in its own words, above all while the server behind it restarts.
        if status == 429 or status >= 500:
            return Unavailable(f"{url} answered HTTP {status}. Try again shortly.")
        message = f"{url} answered HTTP {status}, and not as scorewire does. Check the URL."
        return as_error(Problem(ScorewireError.code, message), status)
