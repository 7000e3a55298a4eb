"""Real traffic against the document that the server gives of itself."""

import subprocess
import sys

import jsonschema_rs
import pytest

from scorewire.simulator import simulate
from tests.support.calls import get, ok, schedule, send, start
from tests.support.samples import SAMPLE_2
from tests.support.viewer import receive, websocket


def validator(document, schema):
    return jsonschema_rs.Draft202012Validator(schema | {"components": document["components"]})


M = "/api/matches/{id}"
OTHER_MATCHES = {
    ("post", f"{M}/start"): "fixture",
    ("delete", M): "owls-foxes",
    ("post", f"{M}/replay"): "again",
}
LAST_WRITES = f"""
    put {M}/clock, put {M}/score, post {M}/undo, patch {M}/events/{{event}}, delete {M}/events/{{event}},
    post {M}/split, post {M}/finish, post {M}/confirm, delete {M}/confirm, post {M}/reopen,
    post {M}/move, delete {M}"""
"""In an order that a match allows. Every other call comes before them."""


def test_every_call_answers_as_documented(serve):
    server = serve("--testing", token="secret")
    document = get(server, "/api/openapi.json")
    schedule(server, "fixture", "Peru", "Chile", competition="cup", court="c1")
    schedule(server, "owls-foxes", "Owls", "Foxes")
    send(server, "final", *simulate(1).items, *simulate(2).items, *["junk"] * 10)
    (alert, *_) = get(server, "/api/alerts")["alerts"]
    last = [tuple(route.split()) for route in LAST_WRITES.split(",")]
    routes = [(method, path) for path, operations in document["paths"].items() for method in operations]
    for method, path in sorted(routes, key=lambda route: last.index(route) if route in last else -1):
        operation = document["paths"][path][method]
        body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("example")
        body = {"token": "secret"} if (method, path) == ("post", "/api/session") else body
        match_id = OTHER_MATCHES.get((method, path), "final")
        name = "(unnamed)" if "/sources/" in path else "court-1"
        url = path.format(id=match_id, competition="cup", court="c1", event=1, alert=alert["id"], name=name)
        url += "?team=Peru" if path.endswith(".ics") else ""
        file = operation.get("requestBody", {}).get("content", {}).get("text/csv", {}).get("example")
        answer = server.http.request(method, url, json=body, content=file)
        assert answer.is_success, (method, path, answer.text)
        content = operation["responses"][str(answer.status_code)]["content"]
        media_type = answer.headers["content-type"].split(";")[0]
        value = answer.json() if media_type == "application/json" else answer.text
        validator(document, content[media_type]["schema"]).validate(value)


async def test_every_kind_of_message_is_as_documented(serve):
    server = serve("--heartbeat", "0.2", "--silent-after", "0.2")
    document = get(server, "/api/openapi.json")
    sockets = document["x-websockets"]

    async def check(socket, path, kinds):
        schema = validator(document, sockets[path]["sends"])
        assert not schema.is_valid({"type": "update"})
        while kinds:
            schema.validate(message := await receive(socket, skip=()))
            kinds -= {message["type"]}
        return message

    start(server, "Peru", "Chile", "basketball", id="final")
    async with (
        websocket(server, "/ws/matches/final") as match,
        websocket(server, "/ws/board?rewind=5") as board,
        websocket(server, "/ws/anomalies") as anomalies,
        websocket(server, "/ws/ingest/final") as ingest,
    ):
        cursor = (await check(match, "/ws/matches/{id}", {"snapshot"}))["cursor"]
        await ingest.send(" ".join(SAMPLE_2))
        await ingest.send("{")
        await check(ingest, "/ws/ingest/{id}", {"results", "error"})
        await check(board, "/ws/board", {"snapshot", "update", "status", "heartbeat"})
        await check(anomalies, "/ws/anomalies", {"snapshot", "anomaly", "alert", "status", "heartbeat"})
    async with websocket(server, f"/ws/matches/final?after={cursor}") as match:
        await check(match, "/ws/matches/{id}", {"resumed", "update", "status", "heartbeat"})
    async with (
        websocket(server, "/ws/updates") as updates,
        websocket(server, "/ws/board") as board,
        websocket(server, "/ws/courts/c1") as court,
        websocket(server, "/ws/courts/c1/ingest") as ingest,
    ):
        ok(server.http.delete("/api/matches/final"))
        schedule(server, "next", "Peru", "Chile", court="c1")
        await check(board, "/ws/board", {"fixture"})
        await ingest.send(SAMPLE_2[0])
        await check(ingest, "/ws/courts/{court}/ingest", {"results"})
        await check(court, "/ws/courts/{court}", {"snapshot", "heartbeat"})
        await check(updates, "/ws/updates", {"resumed", "update", "deleted", "heartbeat"})


@pytest.mark.extended
@pytest.mark.timeout(600)
def test_schemathesis_finds_nothing(serve, tmp_path):
    server = serve(token="fuzz")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    ran = subprocess.run(
        [
            *(
                sys.executable,
                "-m",
                "schemathesis.cli",
                "run",
                f"{server.url}/api/openapi.json",
                "--url",
                server.url,
            ),
            *("--header", "Authorization: Bearer fuzz", "--checks", f"{checks},unsupported_method"),
            *("--seed", "1", "--max-examples", "15", "--phases", "examples,coverage,fuzzing", "--no-color"),
        ],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert ran.returncode == 0 and "passed" in ran.stdout, ran.stdout + ran.stderr
