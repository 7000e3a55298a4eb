"""The OpenAPI document, made from the same descriptions and types that the server runs on."""

import re
from collections.abc import Iterable
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec

from scorewire import limits
from scorewire.calls import CompetitionId, Count, CourtId, ItemsBody, MatchId, Name, Refusal
from scorewire.web.access import COOKIE
from scorewire.web.rights import RIGHTS, Right
from scorewire.web.routing import Call
from scorewire.web.sockets import Socket
from scorewire.web.updates import EVENT_STREAM

Json = dict[str, Any]

SECURITY: list[Json] = [{"token": []}, {"session": []}, {}]
PATH_PARAMETERS: dict[str, Any] = {
    "id": MatchId,
    "court": CourtId,
    "competition": CompetitionId,
    "name": Name,
    "event": Count,
    "alert": str,
}
KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Once the call has succeeded, the same again gets the first answer and changes nothing.",
    "schema": {"type": "string", "minLength": 1, "maxLength": limits.KEY_CHARACTERS},
}
LAST_EVENT_ID = {
    "name": "Last-Event-ID",
    "in": "header",
    "description": "For server-sent events: the position to go on from, in place of `after`.",
    "schema": {"type": "string"},
}
TEXT = {"schema": {"type": "string"}}


def document(calls: list[Call], sockets: list[type[Socket]]) -> Json:
    types: list[Any] = [Refusal, *(socket.sends for socket in sockets)]
    types += [kind for call in calls for kind in (call.answer, call.body) if isinstance(kind, type)]
    found, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(types, found, strict=True))
    paths: dict[str, Json] = {}
    for call in calls:
        paths.setdefault(call.path, {})[call.method.lower()] = _operation(call, schemas)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "scorewire",
            "version": version("scorewire"),
            "description": "OpenAPI cannot describe a WebSocket, so those paths are under `x-websockets`.",
        },
        # Relative to this document, so that it holds under a path prefix.
        "servers": [{"url": ".."}],
        "paths": paths,
        "x-websockets": {socket.path: _socket(socket, schemas) for socket in sockets},
        "components": {
            "schemas": components,
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer", "description": "Needed where a token is set."},
                "session": {"type": "apiKey", "in": "cookie", "name": COOKIE},
            },
        },
    }


def _operation(call: Call, schemas: dict[Any, Json]) -> Json:
    def json_of(kind: type) -> Json:
        return {"application/json": {"schema": schemas[kind]}}

    content = {call.answer: TEXT} if isinstance(call.answer, str) else json_of(call.answer)
    if call.streams:
        content[EVENT_STREAM] = TEXT
    answers = {call.status: content} | dict.fromkeys(sorted(_refusals(call)), json_of(Refusal))
    operation: Json = {
        "operationId": call.handler.__name__,
        "summary": call.handler.__doc__,
        "parameters": _parameters(call.path, call.query)
        + [KEY] * call.takes_key
        + [LAST_EVENT_ID] * call.streams,
        "responses": {
            str(status): {"description": HTTPStatus(status).phrase, "content": content}
            for status, content in answers.items()
        },
    }
    if call.body is not None:
        body = json_of(call.body)
        body["application/json"]["example"] = msgspec.json.decode(call.example)
        if call.body is ItemsBody:
            body["text/plain"] = TEXT
        is_needed = any(field.required for field in msgspec.structs.fields(call.body))
        operation["requestBody"] = {"required": is_needed and not call.reads_text, "content": body}
    elif call.file_bytes:
        files = {"text/csv": TEXT | {"example": call.example}, "application/octet-stream": TEXT}
        operation["requestBody"] = {"required": True, "content": files}
    return operation | _protection(call.right)


def _protection(right: Right | None) -> Json:
    if right is None:
        return {}
    return {"security": SECURITY, "x-roles": [role for role, rights in RIGHTS.items() if right in rights]}


def _refusals(call: Call) -> set[int]:
    implied: Iterable[tuple[object, set[int]]] = [
        ("{" in call.path, {400, 404}),
        (call.query, {400}),
        (call.body or call.file_bytes, {400, 413, 415}),
        (call.takes_key, {400}),
        (call.right, {401, 403}),
    ]
    return {503, *call.refusals}.union(*(statuses for applies, statuses in implied if applies))


def _socket(socket: type[Socket], schemas: dict[Any, Json]) -> Json:
    return {
        "summary": socket.__doc__,
        "parameters": _parameters(socket.path, socket.query),
        "security": [],
        "sends": schemas[socket.sends],
    } | _protection(socket.right)


def _parameters(path: str, query: type | None) -> list[Json]:
    parameters: list[Json] = [
        {"name": name, "in": "path", "required": True, "schema": msgspec.json.schema(PATH_PARAMETERS[name])}
        for name in re.findall(r"\{(\w+)\}", path)
    ]
    for field in msgspec.structs.fields(query) if query else ():
        schema = msgspec.json.schema(field.type)
        # An optional parameter is left out, never null.
        parameters.append({"name": field.name, "in": "query", "schema": schema.get("anyOf", [schema])[0]})
    return parameters
