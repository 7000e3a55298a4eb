"""Random commands, items, deletions and restarts give a server on either store what the pure core gives."""

import random

import msgspec
import pytest

from scorewire import ScorewireError
from scorewire.match import inputs
from scorewire.model import Ending, Format, Sport
from scorewire.simulator import simulate
from tests.support.calls import call, get
from tests.support.league import League
from tests.support.stores import timeless

STEPS = 500


def plain(value):
    return timeless(msgspec.to_builtins(value))


class Chance(random.Random):
    """Calls, each as (method, path, body) and as the core's input."""

    def __init__(self, seed, league):
        super().__init__(seed)
        self.league, self.ids, self.feeds, self.made = league, [], {}, 0
        for _ in range(4):
            self.new_id()

    def new_id(self):
        self.made += 1
        self.ids = [*self.ids[-4:], f"m{self.made}"]
        self.feeds[self.ids[-1]] = [*simulate(self.made, 0.2).items[:40], *simulate(-self.made).items]
        return self.ids[-1]

    def step(self):
        if self.random() < 0.03:
            self.new_id()
        m, amend = self.choice(self.ids), self.random() < 0.4
        teams = tuple(self.sample("ABCDEFGH", 2))
        sport, scheduled = self.choice([*Sport, Sport.BASKETBALL]), self.random() < 0.5
        now = self.league[m].match.score if self.league[m].match else (0, 0)
        score = tuple(max(0, total + self.randint(-3, 3)) for total in now)
        event = self.choice([99, *(event.id for event in self.league.events(m))])
        team, elapsed = self.randint(1, 2), self.choice([None, self.randint(0, 900)])
        ending, court = self.choice([None, *Ending]), self.choice([None, "c1"])
        query = "?amend=true" * amend
        made = {"id": m, "sport": sport, "teams": teams, "status": "scheduled" if scheduled else "live"}
        edit = {"teams": teams, "court": court, "format": {"periods": 4, "seconds": 200}}
        into = f"{m}-{self.randrange(10**6)}"
        options = [
            (3, "POST", "/api/matches", made, inputs.Start(sport, teams, scheduled)),
            (1, "POST", f"{m}/start", None, inputs.Begin()),
            (1, "PATCH", m, edit, inputs.Edit(teams, court=court, format=Format(4, 200))),
            (2, "PUT", f"{m}/score{query}", {"score": score}, inputs.SetScore(score, amend=amend)),
            (2, "POST", f"{m}/events{query}", {"team": team, "elapsed": elapsed},
             inputs.AddPlay(team, 1, elapsed, amend=amend)),
            (1, "PATCH", f"{m}/events/{event}{query}", {"team": team},
             inputs.ChangePlay(event, team, amend=amend)),
            (1, "DELETE", f"{m}/events/{event}{query}", None, inputs.StrikePlay(event, amend=amend)),
            (2, "POST", f"{m}/undo{query}", None, inputs.Undo(amend=amend)),
            (1, "POST", f"{m}/finish", {"ending": ending}, inputs.Finish(ending=ending)),
            (0.5, "POST", f"{m}/finish{query}", {"score": score}, inputs.Finish(score=score, amend=amend)),
            (3, "POST", f"{m}/reopen", None, inputs.Reopen()),
            (1, "POST", f"{m}/confirm", None, inputs.Confirm()),
            (2, "DELETE", f"{m}/confirm", None, inputs.Unconfirm()),
            (1, "POST", f"{m}/split", {"id": into}, inputs.Split(into)),
            (0.2, "DELETE", m, None, inputs.Delete()),
            (8, "POST", f"{m}/items", None, None),
        ]  # fmt: skip
        ((_, method, path, body, command),) = self.choices(options, [option[0] for option in options])
        if command is None:
            count, sent = self.randint(1, 12), [r.item for r in self.league[m].audit.results()]
            body = self.feeds[m][:count] + sent[: self.choice([0, 0, 10])] + ["oops"] * (self.random() < 0.1)
            del self.feeds[m][:count]
        return m, (method, path, body), command


def by_the_core(league, match_id, body, command):
    try:
        if command is None:
            return {"results": plain(league.send(match_id, *body)) if body else []}
        return plain(league.do(match_id, command, by="local") or league[match_id].deleted)
    except ScorewireError as error:
        return {"error": {"code": error.code, "message": error.message}}


def assert_same_state(server, league):
    ledgers = [league[match_id] for match_id in {r.subject for r in league.records if not r.is_key_value}]
    ledgers = sorted((x for x in ledgers if x.match), key=lambda ledger: -ledger.match.start_order)
    for status in ("scheduled", "live", "finished"):
        listed = get(server, "/api/matches", status=status)["matches"]
        assert timeless(listed) == plain([x.match for x in ledgers if x.match.status == status])
    for ledger in ledgers:
        parts = {
            "events": league.events(ledger.id),
            "items": list(ledger.audit.results()),
            "history": list(ledger.history),
        }
        for part, expected in parts.items():
            assert timeless(get(server, f"/api/matches/{ledger.id}/{part}")[part]) == plain(expected)
    for court in get(server, "/api/courts")["courts"]:
        assert (court["match"] and court["match"]["id"]) == league.court(court["id"])[0]


@pytest.mark.parametrize("seed", [1, 3])
def test_a_server_agrees_with_the_pure_core(store, serve, seed):
    server, league = serve(store=store), League()
    chance, done = Chance(seed, league), set()
    for step in range(1, STEPS + 1):
        match_id, made, command = chance.step()
        answer = call(server, *made)
        assert timeless(answer.json()) == by_the_core(league, match_id, made[2], command), (step, made)
        done.add(type(command) if answer.is_success else None)
        if step % 125 == 0:
            assert_same_state(server, league)
            server.kill()
            server.start()
            assert_same_state(server, league)
    assert len(done) == 15, "This seed leaves a kind of command untried."
