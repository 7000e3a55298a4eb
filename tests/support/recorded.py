"""Seeded matches in which everything happens, played on the pure core."""

import random
from contextlib import suppress
from datetime import timedelta
from functools import partial

from msgspec import to_builtins

from scorewire.errors import ScorewireError
from scorewire.match import inputs, replaying
from scorewire.match.record import update_of
from scorewire.match.recording import Recorder, read_recording
from scorewire.model import Ending, Format, Sport, Use
from scorewire.simulator import ALL_KINDS, simulate, simulate_backup
from tests.support.league import League, at_once, exhaust

NOTE, PERSON = "a-private-note", "a-persons-name"
ORIGINAL, AGAIN = "original", "again"


def eventful(sport, seed):
    """A league that has played the match `ORIGINAL`."""
    league, chance = League(keeps_sheets=True), random.Random(f"{sport} {seed}")
    format = Format(4, 600) if sport is Sport.BASKETBALL else Format(2, 2700)
    details = {"court": "c1", "competition": "cup", "note": NOTE, "format": chance.choice([format, None])}
    if sport is Sport.FOOTBALL or seed % 3 or seed % 4 == 1:
        _try(league, inputs.Start(sport, ("Otters", "Herons"), scheduled=seed % 2 == 0, **details))
    if seed % 4 == 2:
        _try(league, inputs.Begin())
    if sport is Sport.BASKETBALL and seed % 4 != 1:
        _feed(league, chance, seed)
    else:
        for _ in range(60):
            league.wait(chance.uniform(0.1, 200))
            _try(league, _command(league, chance, sport))
    for command in (inputs.Finish(note=NOTE), inputs.AddPlay(1, amend=True), inputs.Confirm()):
        league.wait(chance.uniform(1, 30))
        _try(league, command)
    if seed % 2:
        _try(league, inputs.Unconfirm())
    return league


def _feed(league, chance, seed):
    game = simulate_backup(seed, 0.15, [kind for kind in ALL_KINDS if kind != "other_game"], lag=2)
    sent = list(zip(game.sources, game.items, strict=True))[:110]
    if seed % 5 == 3:
        sent = [("main", item) for item in simulate(seed + 1).items[:8]] + sent  # A warm-up.
    if seed % 5 == 0:
        sent += [("main", item) for item in simulate(seed + 1).items[:12]]
    for number, (source, item) in enumerate(sent):
        # A long pause makes the server finish the match.
        league.wait(9_000 if chance.random() < 0.015 else chance.uniform(0.1, 20))
        with suppress(ScorewireError):
            league.send(ORIGINAL, item, source=source)
        if number > 20 and chance.random() < 0.2:
            _try(league, _command(league, chance, Sport.BASKETBALL))
    _try(league, inputs.Split("next", ("Foxes", "Badgers")))


def _command(league, chance, sport):
    ledger = league[ORIGINAL]
    if ledger.match.status == "finished" and chance.random() < 0.6:
        return inputs.Reopen(note=NOTE)
    score, team = ledger.match.score, chance.choice([1, 2])
    event = chance.choice([event.id for event in league.events(ORIGINAL)] or [1])
    points = chance.randint(1, 3) if sport is Sport.BASKETBALL else 1
    elapsed = chance.choice([None, None, chance.randint(0, ledger.match.elapsed + 60)])
    near = tuple(max(0, total + chance.randint(-1, 2)) for total in score)
    awaited = chance.choice([None, True, False])
    undoable = [entry.id for entry in ledger.history if entry.undoable]
    common = {"note": NOTE, "amend": ledger.match.status == "finished"}
    return chance.choice(
        [
            *[inputs.AddPlay(team, points, elapsed, awaited=awaited, if_seq=ledger.match.seq, **common)] * 5,
            inputs.SetScore(near, elapsed, awaited=awaited, **common),
            inputs.ChangePlay(event, team, points, elapsed, **common),
            inputs.StrikePlay(event, **common),
            inputs.Undo(only_own=True, **common),
            inputs.Undo(of=chance.choice(undoable or [1]), **common),
            *[inputs.SetClock(chance.random() < 0.7, chance.choice([None, None, 1, 2]), elapsed)] * 3,
            inputs.Edit(("Otters", f"Herons {points}"), short_names=("OTT", "HER"), note=NOTE),
            inputs.Edit(court=f"c{points}", colors=("#c00", "#00c")),
            inputs.UseSource(chance.choice(["main", "backup"]), chance.choice(list(Use)), note=NOTE),
            inputs.Finish(
                ending=chance.choice([None, Ending.ABANDONED]),
                score=chance.choice([None, near]),
                shootout=chance.choice([None, (4, 3)]),
                **common,
            ),
        ]
    )


def _try(league, command):
    with suppress(ScorewireError):
        league.do(ORIGINAL, command, by=PERSON)


def recording_of(league, match_id=ORIGINAL):
    recorder = Recorder(match_id)
    exhaust(recorder.add(record for record in league.records if record.subject == match_id))
    return recorder.file(league.now)


def replayed(recording):
    """A league that has played the recording as the match `AGAIN`, with no waiting."""
    league = League(keeps_sheets=True)
    for _, given in read_recording(recording, "the recording"):
        league.now += timedelta(milliseconds=1)
        at_once(league.store(partial(replaying.replay, ledger=league[AGAIN], given=given), "admin"))
    assert {record.subject for record in league.records} == {AGAIN}
    return league


def updates_of(league, match_id=ORIGINAL):
    records = (record for record in league.records if record.subject == match_id and record.match)
    return [comparable(update_of(record, record.match)) for record in records]


def comparable(update):
    """All of an update but its times of day, its place in the store, its court, competition and `replay`."""
    fields = to_builtins(update)
    match = fields["match"]
    for name in ("at", "cursor", "position"):
        fields.pop(name, None)
    for name in ("id", "start_order", "started_at", "court", "competition", "replay"):
        match.pop(name, None)
    match["finished_at"] = "finished_at" in match
    if "clock" in match:
        match["clock"]["since"] = match["clock"]["since"] is not None
    return fields
