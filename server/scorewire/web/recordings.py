"""The calls that record a match, and that replay a recording input by input."""

from datetime import UTC, datetime

from msgspec.structs import replace
from starlette.responses import Response

from scorewire import calls
from scorewire.match import inputs, recording
from scorewire.web.rights import Right
from scorewire.web.routing import MATCH, Call, Request

JSON_LINES = "application/x-ndjson"


async def download_recording(request: Request) -> Response:
    """The match's inputs as JSON Lines, for `scorewire replay`. They hold no note and no person's name."""
    match, _ = await request.match()
    journal, recorder = request.node.journal, recording.Recorder(match.id)
    index, until = 0, journal.position
    while records := await journal.history(match.id, index, until):
        await request.node.slicer.run(recorder.add(records))
        index = records[-1].index
    await request.match()  # A deletion meanwhile would have left only a part.
    headers = {"content-disposition": f'attachment; filename="{match.id}-recording.jsonl"'}
    return Response(recorder.file(datetime.now(UTC)), 200, headers, JSON_LINES)


async def replay_input(request: Request) -> calls.ReplayAnswer:
    """Give a match one line of a recording. `scorewire replay` sends them all, each at its time."""
    given = recording.read_input(request.body.input)
    if isinstance(given, inputs.Unconfirm):
        request.caller.require(Right.ADMINISTER)
    # The key is the replay's own, so it does not show in the updates.
    key = request.key and replace(request.key, shown="")
    return calls.ReplayAnswer(
        await request.node.writer.replay(request.match_id, given, by=request.by, key=key)
    )


CALLS = [
    Call("GET", f"{MATCH}/recording", download_recording, JSON_LINES, Right.OPERATE),
    Call("POST", f"{MATCH}/replay", replay_input, calls.ReplayAnswer, Right.OPERATE, body=calls.ReplayBody,
         example='{"input": {"type": "item", "text": "0x781002"}}', takes_key=True, refusals=[409]),
]  # fmt: skip
