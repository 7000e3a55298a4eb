import pytest
from playwright.sync_api import expect

from tests.browser.chromium import LAPTOP, chromium
from tests.support.proxy import Proxy
from tests.support.timing import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

# Runs before a page's own scripts, and keeps what a viewer could have seen or heard, with the true time.
WITNESS = """
window.witness = { texts: [], spoken: [], animations: 0 };
new MutationObserver((changes) => {
  const text = `${document.title} ${document.body?.textContent}`.replace(/[\\s\\u2068\\u2069]+/g, " ");
  witness.texts.push([(performance.timeOrigin + performance.now()) / 1000, text]);
  for (const { target, addedNodes } of changes) {
    if (target.closest?.("[aria-live]")) addedNodes.forEach((node) => witness.spoken.push(node.textContent));
  }
}).observe(document, { subtree: true, childList: true, characterData: true });

const animate = Element.prototype.animate;
Element.prototype.animate = function (...details) {
  witness.animations++;
  return animate.apply(this, details);
};

// A phone's sleep moves its wall clock, and not its monotonic one.
const now = Date.now;
window.wallClockError ??= 0;
Date.now = () => now() + wallClockError;
"""


@pytest.fixture(scope="package")
def browser():
    # Not for the session: Playwright keeps an event loop running, which would break later asyncio tests.
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a page in a new profile. An uncaught error or a breach of the page's policy fails the test."""
    contexts, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            faults.append(message.text)

    def open_page(url, *, prepare=None, **options):
        contexts.append(browser.new_context(**(LAPTOP | options)))
        contexts[-1].set_default_timeout(PATIENCE * 1000)
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", note_breach)
        if prepare:
            prepare(page)
        page.add_init_script(f"{{{WITNESS}}}")
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def proxy(server):
    with Proxy(server.port) as proxy:
        yield proxy
