"""What `watch` does: draw a subscription in a terminal, or print it into a pipe."""

import asyncio
import select
import sys
from contextlib import suppress

from rich.console import Group, RenderableType
from rich.live import Live
from rich.table import Column, Table
from rich.text import Text

from scorewire.cli.terminal import console, plain, print_json, score_text
from scorewire.client import BoardSnapshot, BoardSubscription, Client, MatchSubscription
from scorewire.feed.item import clock
from scorewire.model import Match, Origin, Sport

Watched = MatchSubscription | BoardSubscription

GLANCE = 0.1
"""Seconds between looks at what no message announces: a lost connection, a resized window, a closed pipe."""
LAST_PLAYS = 10


async def follow(url: str, token: str | None, match_id: str | None) -> None:
    async with Client(url, token=token) as client:
        watched = client.subscribe_board() if match_id is None else client.subscribe(match_id)
        async with watched:
            await (_draw(watched) if sys.stdout.isatty() else _print_lines(watched))


async def _print_lines(watched: Watched) -> None:
    print_json(
        watched.snapshot if isinstance(watched, MatchSubscription) else BoardSnapshot(tuple(watched.matches))
    )
    while True:
        try:
            print_json(await watched.receive(GLANCE))
        except TimeoutError:
            if _reader_has_left():
                raise BrokenPipeError from None


def _reader_has_left() -> bool:
    """Without this, `watch | head -1` would go on until the next basket."""
    if not hasattr(select, "poll"):
        return False
    pipe = select.poll()
    pipe.register(sys.stdout, select.POLLERR)
    return any(state & (select.POLLERR | select.POLLHUP) for _, state in pipe.poll(0))


async def _draw(watched: Watched) -> None:
    screen = console()
    with Live(console=screen, auto_refresh=False, vertical_overflow="crop") as live:
        while True:
            surroundings = watched.connected, screen.size
            rows = max(screen.height - 6, 1)
            if isinstance(watched, MatchSubscription):
                scores = _match_view(watched, min(rows, LAST_PLAYS))
            else:
                scores = _board_view(watched, rows)
            live.update(Group(_state(watched), "", scores), refresh=True)
            while not await _took_messages(watched) and surroundings == (watched.connected, screen.size):
                pass


async def _took_messages(watched: Watched) -> bool:
    """Take all that come within a glance, so that a burst is drawn once."""
    took = False
    with suppress(TimeoutError):
        async with asyncio.timeout(GLANCE):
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


def _match_view(watched: MatchSubscription, rows: int) -> RenderableType:
    if (match := watched.match) is None:
        return "Waiting for the match to start."
    home, away = map(plain, match.teams)
    headline = Text.assemble(
        (f"{home}  ", "bold"),
        (f" {match.score[0]} - {match.score[1]} ", "bold reverse"),
        (f"  {away}", "bold"),
        (f"   {_remark(match, watched.silent)}", "dim"),
    )
    plays = Table.grid(Column(justify="right"), "", "", Column(justify="right"), "", padding=(0, 2))
    for event in reversed(watched.events[-rows:]):
        plays.add_row(
            clock(event.elapsed),
            Text(home if event.team == 1 else away, no_wrap=True, overflow="ellipsis"),
            f"+{event.points}",
            score_text(event.score),
            Text("" if event.origin in (Origin.FEED, Origin.MANUAL) else plain(event.origin), "yellow"),
        )
    return Group(headline, "", plays)


def _board_view(watched: BoardSubscription, rows: int) -> RenderableType:
    if not (matches := watched.matches):
        return "No match is live."
    table = Table.grid(
        Column(justify="right", no_wrap=True, max_width=24),
        Column(style="bold", no_wrap=True, min_width=9),
        Column(no_wrap=True, max_width=24),
        Column(style="dim", no_wrap=True),
        Column(style="dim", no_wrap=True),
        padding=(0, 1),
    )
    for match in sorted(matches, key=lambda match: match.sport)[:rows]:
        home, away = map(plain, match.teams)
        score = f"{match.score[0]:>3} - {match.score[1]:<3}"
        table.add_row(home, score, away, _remark(match, watched.silent), plain(match.id))
    return Group(table, f"and {len(matches) - rows:,} more") if len(matches) > rows else table


def _remark(match: Match, silent: tuple[str, ...]) -> str:
    words = [clock(match.elapsed) if match.sport is Sport.BASKETBALL else plain(match.sport)]
    if match.status != "live":
        words.append(plain(match.status))
    if match.id in silent:
        words.append("feed silent")
    return ", ".join(words)
