"""The call that enters a fixture list."""

from scorewire.calls import EnteredList
from scorewire.client.call_group import CallGroup, Query
from scorewire.model import Format


class FixtureListCalls(CallGroup):
    async def enter_fixtures(
        self,
        file: bytes,
        *,
        name: str | None = None,
        competition: str | None = None,
        sport: str | None = None,
        format: Format | None = None,
        timezone: str | None = None,
        date: str | None = None,
        date_order: str | None = None,
        sheet: str | None = None,
        if_unsure: str | None = None,
        dry_run: bool = False,
        if_plan: str | None = None,
    ) -> EnteredList:
        """Enter or update the rows of a CSV file or a workbook. `BadRequest` has a line for each bad row."""
        query: Query = {"name": name, "competition": competition, "sport": sport, "sheet": sheet}
        query |= {"timezone": timezone, "date": date, "date_order": date_order}
        query |= {"if_unsure": if_unsure, "dry_run": dry_run or None, "if_plan": if_plan}
        if format:
            query |= {"periods": format.periods, "seconds": format.seconds, "overtime": format.overtime}
        return await self._call(EnteredList, "POST", "/api/fixtures", query, file)
