import gzip
import json
import socket
import zlib

import pytest

from scorewire import limits
from tests.support.calls import events, ok, refused, send
from tests.support.samples import SAMPLE_2
from tests.support.timing import PATIENCE

LINES = "\n".join(SAMPLE_2)
FORM, JSON = "application/x-www-form-urlencoded", "application/json"


def post(server, match_id, body, content_type="text/plain"):
    return server.http.post(
        f"/api/matches/{match_id}/items", content=body, headers={"content-type": content_type}
    )


@pytest.fixture(scope="module")
def clean_events(shared):
    send(shared, "clean", *SAMPLE_2)
    return events(shared, "clean")


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        pytest.param(LINES, FORM, id="curl's default type"),
        pytest.param("\ufeff" + LINES.replace("\n", "\r\n\r\n"), "text/plain", id="BOM, CRLF, blank lines"),
        pytest.param(LINES.upper(), "text/plain", id="upper case"),
        pytest.param(LINES.replace("0x", "0000"), "text/plain", id="padded, no prefix"),
        pytest.param(",".join(f'"{item}"' for item in SAMPLE_2), "text/csv", id="quoted"),
        pytest.param(LINES, JSON, id="text labelled as JSON"),
        pytest.param(json.dumps({"items": SAMPLE_2}), FORM, id="JSON labelled as a form"),
        pytest.param("\ufeff" + json.dumps({"items": [f" {i}\r" for i in SAMPLE_2]}), JSON, id="padded JSON"),
        pytest.param(json.dumps(SAMPLE_2), JSON, id="a bare array"),
    ],
)
def test_items_as_people_send_them_give_the_clean_result(shared, match_id, clean_events, body, content_type):
    assert len(ok(post(shared, match_id, body, content_type))["results"]) == 30
    assert events(shared, match_id) == clean_events


def test_a_title_line_alone_is_invalid(shared, match_id, clean_events):
    results = ok(post(shared, match_id, f"Café feed 2016\n{LINES}".encode("cp1252")))["results"]
    assert [result["n"] for result in results if result["verdict"] == "invalid"] == [1]
    assert events(shared, match_id) == clean_events


@pytest.mark.parametrize(
    ("body", "cause"),
    [(LINES.encode("utf-16"), "UTF-16"), (gzip.compress(LINES.encode(), mtime=0), "compressed")],
    ids=["UTF-16", "gzip"],
)
def test_bytes_that_are_not_utf8_text_start_no_match_and_get_the_mend(shared, match_id, body, cause):
    results = ok(post(shared, match_id, body))["results"]
    assert {result["verdict"] for result in results} == {"invalid"}
    assert cause in results[0]["message"]
    assert shared.http.get(f"/api/matches/{match_id}").status_code == 404


def test_items_run_together_by_curl_get_the_mend(shared, match_id):
    (result,) = ok(post(shared, match_id, "".join(SAMPLE_2), FORM))["results"]
    assert result["verdict"] == "invalid" and "--data-binary" in result["message"]


@pytest.mark.parametrize(
    ("body", "content_type", "cause"),
    [
        ('{"items": [7868418]}', JSON, "Expected `str`"),
        ('{"items": ["0x781002"', JSON, "truncated"),
        ('{"item": "0x781002"}', JSON, "`items`"),
        ('{"items": ["\\ud800"]}', JSON, "JSON"),
        ('{"x":' + "[" * 100_000, JSON, "JSON"),
        ("not json", JSON, "labelled as JSON"),
        ("--b\r\n\r\n0x781002\r\n--b--", "multipart/form-data; boundary=b", "--data-binary"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_refused_with_its_cause(shared, match_id, body, content_type, cause):
    answer = post(shared, match_id, body, content_type)
    assert refused(answer) == (400, "bad_request") and cause in answer.text
    assert shared.http.get(f"/api/matches/{match_id}/items").status_code == 404


@pytest.mark.parametrize("body", ["", "\r\n", '{"items": []}'])
def test_no_items_give_no_results_and_store_nothing(shared, match_id, body):
    assert ok(post(shared, match_id, body)) == {"results": []}
    assert shared.http.get(f"/api/matches/{match_id}/items").status_code == 404


def test_a_name_that_is_not_utf8_is_refused_and_not_mangled(shared):
    body = '{"sport": "football", "teams": ["Côte", "Peru"]}'.encode("cp1252")
    answer = shared.http.post("/api/matches", content=body)
    assert refused(answer) == (400, "bad_request") and "UTF-8" in answer.text


def raw_request(server, text):
    connection = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
    connection.sendall(text.replace("\n", "\r\n").encode())
    return connection


def test_a_large_body_is_refused_before_it_is_sent(shared):
    head = (
        f"POST /api/matches/big/items HTTP/1.1\nHost: localhost\nContent-Length: {limits.BODY_BYTES + 1}\n\n"
    )
    with raw_request(shared, head) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_large_body_of_unstated_length_is_refused(shared, match_id):
    assert refused(post(shared, match_id, (b" " * 65536 for _ in range(17)))) == (413, "too_large")


def test_a_body_that_is_cut_short_stores_nothing(shared, match_id):
    head = f"POST /api/matches/{match_id}/items HTTP/1.1\nHost: localhost\nContent-Length: 99\n\n0x7810"
    with raw_request(shared, head) as connection:
        connection.shutdown(socket.SHUT_WR)
        connection.recv(1)
    assert [result["n"] for result in send(shared, match_id, "0x781002")] == [1]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/matches", {"id": "final\n"}),
        ("/api/matches", {"court": "c1\n"}),
        ("/api/matches", {"colors": ["#fff\n", "#000"]}),
        ("/api/matches/final/split", {"id": "next\n"}),
        ("/api/matches/final/items?source=backup%0A", {"items": ["0x781002"]}),
        ("/api/courts/c1%0A/items", {"items": ["0x781002"]}),
        ("/api/tokens", {"name": "admin\n", "role": "feed"}),
    ],
)
def test_no_id_or_colour_ends_in_a_line_end(shared, path, body):
    answer = shared.http.post(path, json={"sport": "football", "teams": ["Peru", "Chile"]} | body)
    assert refused(answer) == (400, "bad_request")


@pytest.mark.parametrize(("pack", "encoding"), [(gzip.compress, "gzip"), (zlib.compress, "deflate")])
def test_a_compressed_body_is_refused_and_nothing_is_stored(shared, match_id, pack, encoding):
    path = f"/api/matches/{match_id}/items"
    answer = shared.http.post(path, content=pack(LINES.encode()), headers={"Content-Encoding": encoding})
    assert refused(answer) == (415, "bad_request")
    assert refused(shared.http.get(path)) == (404, "not_found")
