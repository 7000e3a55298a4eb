import json
import re

import msgspec
import pytest

from scorewire.errors import NotFound
from tests.support.samples import SAMPLE_2


async def test_json_is_what_a_server_would_answer(shell, scorewire_server):
    await scorewire_server.send("final", SAMPLE_2)
    served = {
        "events": await scorewire_server.events("final"),
        # Without a server, an item has no time of arrival.
        "results": [msgspec.structs.replace(r, at=None) for r in await scorewire_server.items("final")],
    }
    assert json.loads(shell.output("clean", "sample.txt", "--json")) == json.loads(
        msgspec.json.encode(served)
    )


def test_the_tables_explain_each_repair_on_a_line(shell):
    output = shell.output("clean", "sample.txt")
    assert re.search(r"(?m)^ *0:15 +1 +\+2 +2-0 +feed$", output)
    assert re.search(r"(?m)^ *26 +0xec098f6 +repaired, wrong_total +\w.*\.$", output)
    assert re.search(r"\n30 items: .* 1 duplicate, .*\.\n27 events, ending 25-29\.\n$", output)


def test_items_and_messages_stay_text_in_a_terminal(shell):
    (shell.folder / "odd.txt").write_text("[/red]:smile:\n\x1b]0;title\x07\n\x9b2J\n0x781002\n")
    terminal = shell.in_terminal("clean", "odd.txt")
    terminal.wait_for("ending 2-0")
    written = terminal.written.decode()
    assert "[/red]:smile:" in written
    assert r"\x1b]0;title\x07" in written
    assert not re.search("\x1b]|\x07|\x9b", written)


@pytest.mark.parametrize(
    "data",
    [
        "\r".join(SAMPLE_2).encode(),
        "\r\n\r\n".join(SAMPLE_2).upper().encode("utf-8-sig"),
        "; ".join(f'"{item[2:]:0>8}"' for item in SAMPLE_2).encode(),
        json.dumps({"items": SAMPLE_2}).encode(),
        b"\n" + json.dumps(SAMPLE_2, indent=2).encode(),
    ],
    ids=["cr", "windows", "spreadsheet", "json object", "json list"],
)
def test_items_as_people_save_them_give_the_same_events(shell, data):
    cleaned = json.loads(shell.output("clean", "-", "--json", stdin=data))
    assert (len(cleaned["results"]), len(cleaned["events"]), cleaned["events"][-1]["score"]) == (
        30,
        27,
        [25, 29],
    )


def test_json_holds_as_many_items_as_a_match_does(shell):
    items = json.dumps(["0x781002"] * 10_001).encode()
    assert len(json.loads(shell.output("clean", "-", "--json", stdin=items))["results"]) == 10_001


@pytest.mark.parametrize(
    "command", [["clean", "bad.txt"], ["feed", "bad.txt", "--match", "m"]], ids=lambda c: c[0]
)
@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("\r\n".join(SAMPLE_2).encode("utf-16"), "UTF-16"),
        (b"Game one\n" + "".join(SAMPLE_2).encode(), "run together"),
        (json.dumps({"items": SAMPLE_2}).encode()[:-9], "Send JSON such as"),
        (b'{"plays": []}', "`items`"),
        (b"\n", "empty"),
        (b"0\n" * 50_001, "50,000 items"),
        (b"0" * 3_000_000, "a line of over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_file_that_cannot_be_read_is_refused_with_the_cause(
    shell, scorewire_server, command, data, cause
):
    (shell.folder / "bad.txt").write_bytes(data)
    code, message = shell.refusal(*command)
    assert code == 2
    assert cause in message
    with pytest.raises(NotFound):
        await scorewire_server.items("m")
