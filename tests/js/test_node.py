"""The browser code in Node: its own tests, and the module against a real server."""

import json
import re
import subprocess
from contextlib import contextmanager

from tests.support.calls import finish, ok, send, set_score, start
from tests.support.needs import ROOT, program
from tests.support.samples import SAMPLE_2
from tests.support.timing import PATIENCE

TOKEN = "a-long-secret-token"


def node():
    return program("node", package="nodejs")


@contextmanager
def running(source, tmp_path):
    """Runs a script beside a copy of the module. It prints lines of JSON, and must end by itself."""
    (tmp_path / "scorewire.js").write_bytes((ROOT / "static" / "scorewire.js").read_bytes())
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "main.js").write_text(source, "utf-8")
    command = [node(), "--experimental-websocket", "--no-warnings", tmp_path / "main.js"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield map(json.loads, process.stdout)
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()


def test_state_logic_passes_its_own_tests():
    files = sorted((ROOT / "tests" / "js").glob("*.test.js"))
    run = subprocess.run([node(), "--test", *files], capture_output=True, text=True)
    assert files and run.returncode == 0, run.stdout


def test_court_is_followed_from_match_to_match_and_through_a_restart(serve, tmp_path):
    server = serve(store=tmp_path / "store.db")
    start(server, "Sweden", "Norway", id="first", court="1")
    script = f"""
        import {{ watchCourt }} from "./scorewire.js";
        const watcher = watchCourt("1", ({{ connection, match }}) => {{
            console.log(JSON.stringify([connection, match?.id, match?.score]));
            if (match?.score[1]) watcher.close();
        }}, {{ server: "{server.url}" }});"""

    with running(script, tmp_path) as states:
        assert next(states) == ["live", "first", [0, 0]]
        finish(server, "first")
        start(server, "Spain", "Brazil", id="second", court="1")
        assert ["live", "second", [0, 0]] in states
        server.stop()
        assert ["lost", "second", [0, 0]] in states
        server.start()
        set_score(server, "second", [0, 1])
        assert ["live", "second", [0, 1]] in states


def test_manuals_loop_gets_every_update_once_through_a_kill(serve, tmp_path):
    server = serve(store=tmp_path / "store.db", token=TOKEN)
    example = re.search(r"```js\n(.*?)```", (ROOT / "docs" / "embedding.md").read_text("utf-8"), re.DOTALL)[1]
    example = example.replace("http://127.0.0.1:8000", server.url)
    script = f"""process.env.SCOREWIRE_TOKEN = "{TOKEN}";
        console.log = (position) => process.stdout.write(`"${{position}}"\\n`);
        {example.replace("continue;", "break;")}"""
    send(server, "final", *SAMPLE_2[:10])

    with running(script, tmp_path) as lines:
        first = next(lines)
        server.kill()
        server.start()
        send(server, "final", *SAMPLE_2[10:])
        updates = ok(server.http.get("/api/updates"))["updates"]
        ok(server.http.delete(f"/api/matches/{start(server, 'A', 'B')['id']}"))
        assert [first, *lines][: len(updates)] == [update["position"] for update in updates]


def test_refusal_of_all_updates_is_thrown_and_a_signal_ends_the_loop(serve, tmp_path):
    server = serve(token=TOKEN)
    script = f"""
        import {{ followUpdates }} from "./scorewire.js";
        const stop = new AbortController();
        const [server, token, signal] = ["{server.url}", "{TOKEN}", stop.signal];
        for (const options of [{{}}, {{ token, after: "now", signal, onConnection: () => stop.abort() }}]) {{
            const next = followUpdates({{ server, ...options }}).next();
            console.log(JSON.stringify(await next.then(({{ done }}) => done, ({{ code }}) => code)));
        }}"""

    with running(script, tmp_path) as lines:
        assert list(lines) == ["unauthorized", True]
