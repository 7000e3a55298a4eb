"""The call that takes a fixture list."""

from scorewire import calls, limits
from scorewire.web.rights import Right
from scorewire.web.routing import Call, Request


async def enter_fixture_list(request: Request) -> calls.EnteredList:
    """Enter or update a list of fixtures and results, from a CSV file or a workbook: every row, or none."""
    entered = await request.node.fixture_lists.enter(request.body, request.query, request.by)
    if request.query.competition and not request.query.dry_run:
        await request.node.places.caught_up(request.query.competition)
    return entered


CALLS = [
    Call(
        "POST",
        "/api/fixtures",
        enter_fixture_list,
        calls.EnteredList,
        Right.OPERATE,
        query=calls.FixtureListQuery,
        file_bytes=limits.LIST_BYTES,
        example="date,court,home,away\n2027-03-06,c1,Otters,Herons\n",
        refusals=[409],
    )
]
