"""The pages behind the manual's nginx, and the client module on another site."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.looks import cut_names, expect_health, expect_score
from tests.support.calls import send, start
from tests.support.needs import ROOT
from tests.support.nginx import Nginx
from tests.support.samples import SAMPLE_2

MANUAL = (ROOT / "docs" / "embedding.md").read_text("utf-8")


@pytest.fixture
def other_site(tmp_path):
    """Serves `tmp_path` from an origin of its own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        yield f"http://localhost:{site.server_port}"
        site.shutdown()


def test_manuals_embedding_example_runs_on_another_site(serve, visit, other_site, tmp_path):
    server = serve(token="a-long-secret-token")
    example = re.search(r"```html\n(.*?)```", MANUAL, re.DOTALL)[1]
    assert len(example.splitlines()) <= 10
    (tmp_path / "index.html").write_text(example.replace("http://127.0.0.1:8000", server.url), "utf-8")
    score = visit(other_site).locator("#score")
    expect(score).to_have_text("No score yet")

    send(server, "final", *SAMPLE_2)
    expect(score).to_have_text("Team 1 25-29 Team 2")

    server.stop()
    expect(score).to_have_text("Team 1 25-29 Team 2 (reconnecting)")


def test_manuals_frame_is_transparent_and_fits_on_a_dark_site_on_a_phone(server, visit, other_site, tmp_path):
    frame = re.search(r"<iframe.*</iframe>", MANUAL)[0]
    dark_site = '<!doctype html><meta name="color-scheme" content="dark"><body style="background: #123">'
    (tmp_path / "index.html").write_text(dark_site + frame.replace("http://127.0.0.1:8000", server.url))
    start(server, "Borussia Mönchengladbach", "Borussia Dortmund", "basketball", id="final")
    send(server, "final", *SAMPLE_2)

    page = visit(other_site, viewport={"width": 320, "height": 640}, color_scheme="dark")
    overlay = page.frame_locator("iframe")

    expect_score(overlay, "25–29")
    expect(overlay.locator("#bug")).to_be_in_viewport(ratio=0.99)
    assert (page.evaluate("document.documentElement.scrollWidth"), cut_names(overlay)) == (320, [])
    page.set_viewport_size({"width": 1000, "height": 640})
    corner = {"x": 550, "y": 40, "width": 5, "height": 5}
    assert page.screenshot(clip=corner) == page.screenshot(clip=corner | {"y": 400})


def test_copied_module_takes_a_server_and_stops_when_closed(server, visit, other_site, tmp_path):
    (tmp_path / "copy.js").write_bytes((ROOT / "static" / "scorewire.js").read_bytes())
    send(server, "final", *SAMPLE_2)
    page = visit(other_site)

    with page.expect_websocket() as opened:
        seen = page.evaluate(
            """async (server) => {
                const client = await import("./copy.js");
                let refusal;
                try { client.watchBoard(() => {}, { delay: 301 }); } catch (error) { refusal = error.name; }
                const state = await new Promise((done) => {
                    window.watcher = client.watchBoard(done, { server });
                });
                return [refusal, state.connection, state.matches[0].score];
            }""",
            server.url,
        )
    assert seen == ["RangeError", "live", [25, 29]]

    with opened.value.expect_event("close"):
        page.evaluate("watcher.close()")


def test_another_sites_page_is_told_what_it_may_not_follow(server, visit, other_site):
    refusals = visit(other_site).evaluate(
        """async (module) => {
            const { followUpdates, watchAnomalies } = await import(module);
            const attempts = [
                () => followUpdates().next(),
                () => followUpdates({ token: "any", after: "now" }).next(),
                async () => watchAnomalies(() => {}),
            ];
            return Promise.all(attempts.map((attempt) => attempt().catch((e) => `${e.code}: ${e.message}`)));
        }""",
        f"{server.url}/static/scorewire.js",
    )

    assert [refusal[:44] for refusal in refusals] == ["forbidden: Another site's page cannot follow"] * 3


def test_an_event_source_resumes_after_a_restart_behind_nginx(serve, visit, tmp_path):
    server = serve(store=tmp_path / "store.db", token="a-long-secret-token")
    with Nginx([server.port], tmp_path) as nginx:
        page = visit(f"{nginx.url}/healthz", ignore_https_errors=True)
        assert page.request.post(f"{nginx.url}/api/session", data={"token": server.token}).ok
        page.evaluate(
            """window.seqs = [];
            window.source = new EventSource("api/updates");
            source.addEventListener("message", ({ data }) => seqs.push(JSON.parse(data).seq));"""
        )
        send(server, "final", SAMPLE_2[0])
        page.wait_for_function("seqs.length")

        with page.expect_response(lambda response: "retry-after" in response.headers):
            server.stop()
        assert page.request.get(f"{nginx.url}/api/updates").status == 502
        server.start()
        send(server, "final", SAMPLE_2[1])

        page.wait_for_function("seqs.includes(2)")
        assert page.evaluate("seqs") == [1, 2]


def test_module_runs_in_a_worker(server, visit, other_site, tmp_path):
    (tmp_path / "worker.js").write_text(f"""
        import {{ watchMatch }} from "{server.url}/static/scorewire.js";
        watchMatch("final", ({{ match }}) => postMessage(match.score));""")
    send(server, "final", *SAMPLE_2)

    score = visit(other_site).evaluate(
        """new Promise((onmessage, onerror) => Object.assign(
            new Worker("worker.js", { type: "module" }), { onmessage, onerror })).then(({ data }) => data)"""
    )

    assert score == [25, 29]


def test_pages_work_under_a_path_prefix_and_tls(serve, visit, tmp_path):
    server = serve(token="a-long-secret-token")
    with Nginx([server.port], tmp_path) as nginx:
        answers = []

        def note_answers(page):
            page.on("response", lambda response: answers.append((response.url, response.status)))

        viewer = visit(nginx.url, prepare=note_answers, ignore_https_errors=True)
        expect(viewer.locator("#items-url")).to_contain_text(f"{nginx.url}/api/matches/match-")
        start(server, "Sweden", "Norway")
        viewer.locator(".card", has_text="Sweden").click()
        expect_health(viewer, "Live")

        console = visit(f"{nginx.url}/ops", prepare=note_answers, ignore_https_errors=True)
        console.get_by_label("token").fill(server.token)
        console.keyboard.press("Enter")
        expect_health(console, "Live")
        console.get_by_role("button", name="+1 Norway").click()

        expect_score(viewer, "0–1")
        viewer.get_by_role("link", name="Overlay").click()
        expect(viewer.locator("#bug #score")).to_have_text("0–1")
        assert [cookie["secure"] for cookie in console.context.cookies()] == [True]
        assert [(url, status) for url, status in answers if status >= 400 or nginx.url not in url] == []


def test_console_says_why_it_is_refused_through_a_proxy_without_a_token(server, visit, tmp_path):
    with Nginx([server.port], tmp_path) as nginx:
        page = visit(f"{nginx.url}/ops", ignore_https_errors=True)

        expect(page.locator("#refused")).to_be_visible()
        expect(page.locator("#refused")).to_contain_text("SCOREWIRE_TOKEN")
