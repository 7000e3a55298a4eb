"""What several tests look for on a page."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect


def expect_health(page, label):
    expect(page.locator("#health")).to_have_text(label)


def expect_score(page, score):
    expect(page.locator("#score")).to_have_text(score)


def witnessed(page, what):
    """The `texts` that the page has held, what it has `spoken`, or its number of `animations`."""
    return page.evaluate("what => witness[what]", what)


def cut_names(page):
    """The names on the page that do not show whole."""
    return page.locator("bdi").evaluate_all(
        """names => names
            .filter((box) => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1)
            .map((name) => name.textContent)"""
    )


def broken_words(page):
    """The words of the page's names that run over two lines."""
    return page.locator("bdi, th").evaluate_all(
        """names => names.flatMap(({ firstChild: text }) => [...(text?.data?.matchAll(/\\p{L}+/gu) ?? [])]
            .filter(({ 0: word, index }) => {
                const range = new Range();
                range.setStart(text, index);
                range.setEnd(text, index + word.length);
                return range.getClientRects().length > 1;
            })
            .map(([word]) => word))"""
    )


def grave_findings(page):
    """What axe finds serious or critical. Loading it, and bringing its whole report back, take long."""
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(f"() => {{ {AXE_SCRIPT}\n}}")
    return page.evaluate(
        """async () => (await axe.run({ resultTypes: ["violations"] })).violations
            .filter(({ impact }) => ["serious", "critical"].includes(impact))
            .flatMap(({ id, nodes }) => nodes.map((node) => [id, node.html, node.failureSummary]))"""
    )


def with_a_wrong_clock(error):
    return lambda page: page.add_init_script(f"window.wallClockError = {error}")


def sleep_and_wake(page, minutes=10):
    page.evaluate(
        f"wallClockError += {minutes} * 60_000; document.dispatchEvent(new Event('visibilitychange'))"
    )


def sockets_of(page):
    """The addresses of the WebSockets that the page opens from now on."""
    opened = []
    page.on("websocket", lambda socket: opened.append(socket.url))
    return opened
