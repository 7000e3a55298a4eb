import html
import json
import mimetypes
import re
import shutil

import httpx
import pytest

from scorewire.web.assets import Assets
from scorewire.web.pages import FOLDER, PAGES, serve_file
from tests.support.calls import call, ok, refused, set_score, start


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
    transport = httpx.ASGITransport(
        lambda scope, *rest: serve_file(scope | {"path_params": {"name": "scorewire.js"}}, *rest)
    )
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


def files_of(page):
    return set(re.findall(r'static/([^"]+)"', page))


@pytest.mark.parametrize("path", ["/", "/ops", "/matches/final/score", "/no-such-page"])
def test_a_pages_files_are_cached_for_good_and_another_version_is_not_served(shared, path):
    page = shared.http.get(path, headers={"accept": "text/html"})
    assert "max-age" not in page.headers.get("cache-control", "")
    assert files_of(page.text)
    for file in files_of(page.text):
        assert "immutable" in shared.http.get(f"/static/{file}").raise_for_status().headers["cache-control"]
        other = shared.http.get(f"/static/{'0' * 16}{file[16:]}")
        assert (other.status_code, other.headers["cache-control"]) == (404, "no-cache")
    assert shared.http.get("/static/scorewire.js").headers["cache-control"] == "no-cache"


def test_a_change_to_any_module_gives_its_pages_a_new_address_at_the_next_start(tmp_path):
    shutil.copytree(FOLDER, tmp_path / "static")
    running = Assets(tmp_path / "static", {})
    with (tmp_path / "static/js/sports.js").open("a") as module:
        module.write("// The next release.")
    old, new = (assets.by_path for assets in (running, Assets(tmp_path / "static", {})))
    (changed,) = files_of(new["match.html"].body.decode()) - files_of(old["match.html"].body.decode())
    assert changed.endswith("/js/match.js") and b"The next release" in new[changed].body
    assert not any(b"The next release" in asset.body for asset in old.values())


def carried(server, path):
    """The title of a page's preview, and its snapshots."""
    page = server.http.get(path).raise_for_status().text
    (title,) = re.findall('<meta property="og:title" content="([^"<]*)">', page)
    (data,) = re.findall('<script id="opening" type="application/json">([^<]*)</script>', page)
    return html.unescape(title), json.loads(data)


def test_a_link_previews_with_names_as_text_and_a_delay_holds_back_all_that_the_page_carries(server):
    home = '"></script>&amp;'
    start(server, home, "Perú", id="final", court="1", competition="cup")
    set_score(server, "final", [3, 1])
    ok(call(server, "PATCH", "/api/competitions/cup", {"name": "<Cup>"}))
    titles = dict.fromkeys(["/matches/final", "/courts/1", "/courts/1/overlay"], f"{home} v Perú")
    titles |= {"/": "Live scores", "/competitions/cup": "<Cup>", "/teams/Perú": "Perú"}
    for path, expected in titles.items():
        title, data = carried(server, path)
        match = data["match"]["match"] if data["match"] else data["matches"]["matches"][0]
        assert (title, match["teams"], match["score"]) == (expected, [home, "Perú"], [3, 1])
        for delay in ("60", "1:00", "999"):
            assert "script" not in str(carried(server, f"{path}?delay={delay}")), path


@pytest.mark.parametrize(
    "path",
    [
        "/?day=0001-01-01",
        "/?day=2027-02-30&q=%00%ff",
        "/?delay=²",
        "/teams/%00",
        f"/teams/{'x' * 500}",
        "/courts/none",
    ],
    ids=range(6),
)
def test_an_odd_address_still_has_its_page(shared, path):
    assert carried(shared, path)[0]
