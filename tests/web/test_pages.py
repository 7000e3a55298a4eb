import mimetypes

import httpx
import pytest
from starlette.routing import Route, Router

from scorewire.web.pages import PAGES, Files
from tests.support.calls import refused


@pytest.mark.parametrize(
    "path",
    [
        page.replace(":path", "").format(competition="cup", team="Peru", id="final", court="1")
        for page in PAGES
    ],
)
def test_a_page_has_a_strict_policy_and_only_those_with_controls_refuse_frames(shared, path):
    page = shared.http.get(path)
    assert (page.status_code, page.headers["content-type"]) == (200, "text/html; charset=utf-8")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert "js/too-old.js" in page.text
    assert ("frame-ancestors 'none'" in policy) == path.endswith(("/ops", "/score"))


async def test_a_script_is_a_script_whatever_the_system_calls_it(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    transport = httpx.ASGITransport(Router([Route("/{name}", Files())]))
    async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:
        assert (await client.get("/scorewire.js")).headers["content-type"] == "text/javascript; charset=utf-8"


def test_the_policy_names_the_pages_own_socket_and_nothing_else_from_the_host_header(shared):
    assert f"'self' {shared.ws_url} " in shared.http.get("/").headers["content-security-policy"]
    assert (
        "*"
        not in shared.http.get("/", headers={"host": "a; script-src *"}).headers["content-security-policy"]
    )


@pytest.mark.parametrize(("path", "status"), [("/matches/<b> c", 400), ("/courts/<b>", 400), ("/x/<b>", 404)])
def test_a_wrong_address_is_a_page_for_a_browser_and_an_error_body_for_a_program(shared, path, status):
    page = shared.http.get(path, headers={"accept": "text/html,*/*"})
    assert page.status_code == status and "&lt;b&gt;" in page.text and "<b>" not in page.text
    assert refused(shared.http.get(path))[0] == status


def test_an_unchanged_file_is_not_sent_again(shared):
    etag = shared.http.get("/static/scorewire.js").headers["etag"]
    assert shared.http.get("/static/scorewire.js", headers={"if-none-match": etag}).status_code == 304


@pytest.mark.parametrize("name", ["nothing.js", "", "%2e%2e/pyproject.toml", "%00", "x" * 5000], ids=range(5))
def test_only_the_folders_own_files_are_served(shared, name):
    assert refused(shared.http.get(f"/static/{name}")) == (404, "not_found")


@pytest.mark.parametrize("path", ["/ops", "/matches/final?delay=30", "/matches/final/overlay"])
def test_a_last_slash_leads_to_the_page_by_a_relative_address(shared, path):
    page, mark, query = path.partition("?")
    answer = shared.http.get(f"{page}/{mark}{query}", follow_redirects=True)
    assert (answer.status_code, answer.url) == (200, shared.url + path)
    assert answer.history[0].headers["location"].startswith("../")
