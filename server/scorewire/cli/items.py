"""`decode` and `simulate`."""

from typing import Annotated

import typer

from scorewire.cli.terminal import counted, note, plain, print_json
from scorewire.errors import BadRequest
from scorewire.feed import item
from scorewire.feed.text import split_items
from scorewire.model import score_text


def decode(
    items: Annotated[list[str], typer.Argument(metavar="HEX...", help="Items, with or without 0x.")],
) -> None:
    """Say in words what each item holds.

    Example:
      scorewire decode 0x781002 0x29f981a2
    """
    all_read = True
    for text in (text for argument in items for text in list(split_items(argument)) or [argument]):
        try:
            fields = item.decode(text)
        except BadRequest as error:
            note(f"scorewire: {error}")
            all_read = False
            continue
        points = counted(fields.points, "point") if fields.points else "no points"
        print(
            f"{plain(text)}: at {item.clock(fields.elapsed)}, team {fields.team} scored {points}, "
            f"making it {score_text(fields.score)}"
        )
    if not all_read:
        raise typer.Exit(2)


def simulate(
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same game.")] = 0,
    faults: Annotated[
        float, typer.Option(metavar="RATE", help="The share of plays that go wrong on the way, from 0 to 1.")
    ] = 0.0,
    kinds: Annotated[
        str | None, typer.Option(metavar="KIND,...", help="Only these kinds of fault, such as swap,drop.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the items, teams, true events and score as JSON.")
    ] = False,
) -> None:
    """Print the items of an invented basketball game.

    Example:
      scorewire simulate --seed 7 --faults 0.1 | scorewire clean -
    """
    from scorewire import simulator
    from scorewire.simulator.mishaps import MISHAPS

    chosen = None if kinds is None else kinds.lower().replace(",", " ").split()
    game = simulator.simulate(seed, faults, chosen)
    if not faults and (idle := [kind for kind in chosen or () if kind not in MISHAPS]):
        note(f"--kinds {','.join(idle)} has no effect until --faults gives a rate, such as 0.2.")
    if as_json:
        print_json({"items": game.items, "events": game.events, "score": game.score, "teams": game.teams})
    else:
        print("\n".join(game.items))
