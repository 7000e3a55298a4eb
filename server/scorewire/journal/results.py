"""Reads finished matches from the store, for a caller that will keep them up to date from the records."""

from msgspec.structs import replace

from scorewire.journal.listing import MatchFilter
from scorewire.journal.replica import Replica
from scorewire.match.ledger import Ledger
from scorewire.match.record import Record
from scorewire.model import Match, Status


class _Meanwhile:
    """Notes the records that are committed during a read."""

    def __init__(self) -> None:
        self.changed: dict[str, Match | None] = {}
        self.is_whole = True

    def applied(self, record: Record, ledger: Ledger | None) -> None:
        if record.match or record.erases:
            self.changed[record.subject] = record.match

    def restarted(self) -> None:
        self.is_whole = False

    def store_changed(self) -> None:
        pass


async def current_results(replica: Replica, *reads: tuple[MatchFilter, int | None]) -> dict[str, Match]:
    """The finished matches that pass any of some filters, as of the last record that the replica has applied.

    Each filter comes with how many of the latest to read, or None for all.
    """
    journal = replica.journal
    finished = [(replace(wanted, statuses=(Status.FINISHED,)), limit) for wanted, limit in reads]
    while True:
        found: dict[str, Match | None] = {}
        replica.observers.append(meanwhile := _Meanwhile())
        try:
            for wanted, limit in finished:
                read = journal.all_matches(wanted) if limit is None else journal.matches(wanted, None, limit)
                found |= {match.id: match for match in await read}
            # The store may have been ahead of the replica.
            await journal.sync()
        finally:
            replica.observers.remove(meanwhile)
        if meanwhile.is_whole:
            latest = filter(None, (found | meanwhile.changed).values())
            return {match.id: match for match in latest if any(w.admits(match) for w, _ in finished)}
