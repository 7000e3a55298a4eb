"""What `watch` does: draw a subscription in a terminal, or print it into a pipe."""

import asyncio
import select
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from rich.console import Group, RenderableType
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from scorewire.cli.terminal import console, plain, print_json
from scorewire.cli.words import outcome_text, play_time, state_text
from scorewire.client import BoardSnapshot, BoardSubscription, Client, MatchSubscription
from scorewire.model import Match, Origin, Status, score_text

Watched = MatchSubscription | BoardSubscription

POLL_SECONDS = 0.1
"""How often to check for what no message announces: a lost connection, a resized window, a closed pipe."""
LAST_PLAYS = 10


async def follow(url: str, token: str | None, match_id: str | None, court: str | None) -> None:
    async with Client(url, token=token) as client:
        watched: Watched
        if match_id is not None:
            watched = client.subscribe(match_id)
        elif court is not None:
            watched = client.subscribe_court(court)
        else:
            # A pipe's reader may take every message with a match for a live one.
            watched = client.subscribe_board(fixtures=sys.stdout.isatty())
        async with watched:
            if sys.stdout.isatty():
                await _draw(watched, await client.time() - datetime.now(UTC))
            else:
                await _print_lines(watched)


async def _print_lines(watched: Watched) -> None:
    print_json(
        watched.snapshot if isinstance(watched, MatchSubscription) else BoardSnapshot(tuple(watched.matches))
    )
    while True:
        try:
            print_json(await watched.receive(POLL_SECONDS))
        except TimeoutError:
            if _reader_has_left():
                raise BrokenPipeError from None


def _reader_has_left() -> bool:
    """Whether the pipe has closed. Without this, `watch | head -1` would go on until the next basket."""
    if not hasattr(select, "poll"):
        return False
    pipe = select.poll()
    pipe.register(sys.stdout, select.POLLERR)
    return any(state & (select.POLLERR | select.POLLHUP) for _, state in pipe.poll(0))


async def _draw(watched: Watched, server_ahead: timedelta) -> None:
    screen = console()
    existed = False

    def surroundings() -> tuple[bool, object, datetime]:
        """What changes with no message. A running clock is read by the server's time, each second."""
        return watched.connected, screen.size, (datetime.now(UTC) + server_ahead).replace(microsecond=0)

    with Live(console=screen, auto_refresh=False, vertical_overflow="crop") as live:
        while True:
            _, _, now = drawn_in = surroundings()
            rows = max(screen.height - 6, 1)
            if isinstance(watched, MatchSubscription):
                existed = existed or watched.match is not None
                scores = _match_view(watched, min(rows, LAST_PLAYS), now, existed)
            else:
                scores = _board_view(watched, rows, now)
            live.update(Group(_state(watched), "", scores), refresh=True)
            while not await _took_messages(watched) and drawn_in == surroundings():
                pass


async def _took_messages(watched: Watched) -> bool:
    """Take all the messages of one interval, so that a burst is drawn once."""
    took = False
    with suppress(TimeoutError):
        async with asyncio.timeout(POLL_SECONDS):
            while True:
                await watched.receive(timeout=None)
                took = True
    return took


def _state(watched: Watched) -> Text:
    if not watched.connected:
        return Text("Connection lost, reconnecting. This may be out of date.", "bold red")
    if watched.stale:
        return Text("The server cannot reach its store. This may be out of date.", "bold red")
    return Text.assemble(("Connected", "green"), (". Ctrl-C stops.", "dim"))


def _match_view(watched: MatchSubscription, rows: int, now: datetime, existed: bool) -> RenderableType:
    if (match := watched.match) is None:
        return "The match was deleted." if existed else "Waiting for the match to start."
    home, away = map(plain, match.teams)
    headline = Text.assemble(
        (f"{home}  ", "bold"),
        (f" {_score(match).strip()} ", "bold reverse"),
        (f"  {away}", "bold"),
        (f"   {_remark(match, watched.silent, now)}", "dim"),
    )
    plays = Table.grid(Column(justify="right"), "", "", Column(justify="right"), "", padding=(0, 2))
    for event in reversed(watched.events[-rows:]):
        plays.add_row(
            play_time(event),
            Text(home if event.team == 1 else away, no_wrap=True, overflow="ellipsis"),
            f"+{event.points}",
            score_text(event.score),
            Text("" if event.origin in (Origin.FEED, Origin.MANUAL) else plain(event.origin), "yellow"),
        )
    return Group(headline, "", plays)


def _board_view(watched: BoardSubscription, rows: int, now: datetime) -> RenderableType:
    if not (matches := [*sorted(watched.matches, key=lambda match: match.sport), *watched.fixtures]):
        return "No match is live."
    table = Table.grid(
        Column(justify="right", no_wrap=True, max_width=24),
        Column(style="bold", no_wrap=True, min_width=9),
        Column(no_wrap=True, max_width=24),
        Column(style="dim", no_wrap=True),
        Column(style="dim", no_wrap=True),
        padding=(0, 1),
    )
    for match in matches[:rows]:
        home, away = map(plain, match.teams)
        table.add_row(home, _score(match), away, _remark(match, watched.silent, now), plain(match.id))
    return Group(table, f"and {len(matches) - rows:,} more") if len(matches) > rows else table


def _score(match: Match) -> str:
    return "    v" if match.status == Status.SCHEDULED else f"{match.score[0]:>3} - {match.score[1]:<3}"


def _remark(match: Match, silent: tuple[str, ...], now: datetime) -> str:
    words = state_text(match, now), outcome_text(match), "feed silent" if match.id in silent else ""
    return ", ".join(filter(None, words))
