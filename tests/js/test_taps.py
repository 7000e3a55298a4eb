"""The pages' store, taps and rules in Node, against a real server and the server's own rules."""

import json
import subprocess
from itertools import product

from msgspec import to_builtins

from scorewire.cli.words import period_name
from scorewire.match import periods
from scorewire.match.sports import SPORTS
from scorewire.model import Format
from tests.js.test_node import node
from tests.support.needs import ROOT
from tests.support.timing import PATIENCE


def run_node(*arguments):
    command = [node(), "--experimental-websocket", "--no-warnings", *arguments]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=6 * PATIENCE)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def test_no_tap_touches_a_play_a_period_or_a_score_that_its_maker_did_not_see(server):
    outcomes = run_node("tests/js/two_scorers.js", server.url, *map(str, range(1, 9)))

    # The seeds fix the taps and the faults but not the races, so only what is common is counted on.
    for outcome in (
        "add counted",
        "remove counted",
        "minus counted",
        "clock counted",
        "minus held",
        "clock held",
    ):
        assert outcomes.get(outcome), outcomes


def test_pages_and_server_agree_on_each_sports_rules_and_periods():
    formats = [Format(4, 600), Format(2, 2700), Format(3, 420, 180)]
    moments = [0, 1, 420, 600, 601, 1260, 1261, 1441, 2400, 2401, 2700, 2701, 5400, 5401, 6301]
    script = f"""
        import {{ periodEnd, periodName, periodOf }} from "./static/js/clock.js";
        import {{ SPORTS }} from "./static/js/sports.js";
        const told = Object.entries(SPORTS).map(([sport, rules]) => [sport, [
            [rules.hasFeed, rules.overtimeSeconds, rules.hasShootouts, rules.stoppageTime],
            {json.dumps(to_builtins(formats))}.flatMap((format) => {moments}.map((elapsed) => {{
                const [match, period] = [{{ sport, format }}, periodOf({{ sport, format }}, {{ elapsed }})];
                return [period, periodEnd(match, period), periodName(match, period)];
            }})),
        ]]);
        console.log(JSON.stringify(Object.fromEntries(told)));"""

    def period_of(sport, format, elapsed):
        period = periods.period_at(sport, format, elapsed)
        return [period, periods.end_of(sport, format, period), period_name(sport, format, period)]

    assert run_node("--input-type=module", "--eval", script) == {
        sport: [
            [rules.has_feed, rules.overtime_seconds, rules.has_shootouts, to_builtins(rules.stoppage_time)],
            [period_of(sport, *case) for case in product(formats, moments)],
        ]
        for sport, rules in SPORTS.items()
    }
