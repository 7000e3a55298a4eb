"""What the server refuses is told without a word of HTTP or JSON."""

import pytest

from scorewire.errors import BadRequest

TOKEN = "a-token-for-this-test"
pytestmark = pytest.mark.scorewire_server(token=TOKEN)


@pytest.fixture
def refusal(shell):
    shell.environment["SCOREWIRE_TOKEN"] = TOKEN
    return lambda line: shell.refusal(*line.split())[1]


async def test_advice_names_commands_and_options(refusal, scorewire_server):
    await scorewire_server.start("Sweden", "Norway", match_id="m")
    await scorewire_server.finish("m", idempotency_key="k")
    supplier = (await scorewire_server.add_token("acme", "feed")).token
    assert "amend it with --amend" in refusal("play add m home")
    assert "This --idempotency-key was" in refusal("match reopen m --idempotency-key k")
    assert "`scorewire alert list`" in refusal("alert ack m.0-0")
    assert "`scorewire token list`" in refusal("token revoke nobody")
    assert "--expires has passed" in refusal("token add late --role reader --expires 2020-01-01")
    assert "Drop --source." in refusal(f"feed sample.txt --match n --source other --token {supplier}")
    await scorewire_server.confirm("m")
    assert "`scorewire match unconfirm`" in refusal("match delete m")


async def test_an_invalid_value_gets_its_rule(refusal, scorewire_server):
    match = await scorewire_server.start("Sweden", "Norway", match_id="m")
    for line, rule in [
        ("start Spain Brazil --match semi/1", "A match id is 1 to 64"),
        ("token add José --role operator", "A token's name is 1 to 64"),
        ("token add table --role scorer --match semi/1", "A match id is 1 to 64"),
        ("feed sample.txt --match n --source a.b", "A source's name is 1 to 64"),
        ("match edit m --court №1", "A court id is 1 to 64"),
        ("match edit m --colors red blue", "A colour is written as"),
        (f"match unconfirm m --note {'x' * 501}", "A note is at most 500"),
        ("match clock m start --period 99", "A period is a number from 1 to 40"),
        ("play add m home --note caf\udce9", "not valid Unicode"),
        ("match list --team Malm\udcf6", "not valid Unicode"),
        ("play add m home 1000", "at most 999"),
        ("play add m home --time 2000", "at most 1,440 minutes"),
    ]:
        assert rule in refusal(line)
    assert await scorewire_server.board() == [match]


async def test_a_refusal_names_its_field_for_programs(scorewire_server):
    with pytest.raises(BadRequest) as refused:
        await scorewire_server.start("Spain", "Brazil", court="centre court")
    assert refused.value.field == "court"
