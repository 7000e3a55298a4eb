"""The installed Firefox, driven by WebDriver BiDi. Playwright can drive only its own build."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.support.needs import program
from tests.support.timing import PATIENCE

PREFERENCES = {
    # Firefox would otherwise call its makers. The tests use no host names.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}

# Resolves with the first element that matches a selector, is drawn, and holds a text.
FIND = """(selector, text, ms) => new Promise((resolve, reject) => {
    const holds = (node) =>
        node.getClientRects().length && node.textContent.replace(/\\s+/g, " ").includes(text);
    const look = () => {
        const found = [...document.querySelectorAll(selector)].find(holds);
        if (found) resolve(found);
    };
    new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true });
    setTimeout(() => reject(new Error(`No ${selector} has "${text}" in: ${document.body.innerText}`)), ms);
    look();
})"""


class Firefox:
    """One tab. `errors` are its pages' uncaught ones."""

    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(1), []
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._tab = self._ask("browsingContext.create", type="tab")["context"]

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while "id" not in (message := json.loads(self._socket.recv(6 * PATIENCE))):
            if message["params"].get("type") == "javascript" and message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def find(self, selector, text=""):
        """Waits until such an element is on the page."""
        call = f"({FIND})(...{json.dumps([selector, text, PATIENCE * 1000])})"
        answer = self._ask(
            "script.evaluate", expression=call, target={"context": self._tab}, awaitPromise=True
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return answer["result"]["sharedId"]

    def click(self, selector, text=""):
        origin = {"type": "element", "element": {"sharedId": self.find(selector, text)}}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self._ask("input.performActions", context=self._tab, actions=[mouse])


@contextmanager
def firefox(profile):
    path = program("firefox-esr", "firefox", package="firefox-esr")
    preferences = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()
    )
    (profile / "user.js").write_text("".join(preferences))
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            listening = next(
                filter(None, (re.search(r"listening on (ws:\S+)", line) for line in process.stdout))
            )
            # A pipe that nobody reads would fill, and stop the browser.
            threading.Thread(target=process.stdout.read, daemon=True).start()
            with connect(f"{listening[1]}/session", proxy=None, open_timeout=6 * PATIENCE) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
