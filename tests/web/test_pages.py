import pytest

from tests.support.calls import refused


@pytest.mark.parametrize("path", ["/", "/matches/final", "/matches/final/overlay", "/ops"])
def test_a_page_has_a_strict_policy_and_only_the_console_refuses_frames(shared, path):
    page = shared.http.get(path)
    assert (page.status_code, page.headers["content-type"]) == (200, "text/html; charset=utf-8")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert ("frame-ancestors 'none'" in policy) == (path == "/ops")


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
