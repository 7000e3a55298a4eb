"""Each source's own account of a game, how the accounts stand to each other, and which of them leads."""

from msgspec import Struct

from scorewire.feed.feed import Feed
from scorewire.feed.parting import LASTING_PLAYS, Parting, parting_of
from scorewire.model import Event, Reason, Score, Use


class Account:
    """What one source's items say, with no help from any other's."""

    def __init__(self, source: str | None, feed: Feed) -> None:
        self.source, self.feed = source, feed
        self.use = Use.NORMAL
        self.is_astray = False
        """All of it is of another game than the match's, so it is compared with no other."""
        self.partings: dict[Account, Parting] = {}
        """How this account has parted from each that differs from it now."""
        self.estranged: set[Account] = set()
        """The accounts that have ever parted from it for good, and so cannot mend its past."""

    @property
    def events(self) -> list[Event]:
        return self.feed.timeline.events

    @property
    def counts(self) -> bool:
        return self.use is not Use.MUTE

    @property
    def opponents(self) -> "list[Account]":
        return [other for other in self.partings if other.counts] if self.counts else []

    @property
    def faults(self) -> int:
        return sum(ruling.reason not in (None, Reason.DUPLICATE) for ruling in self.feed.rulings.values())


class Dispute(Struct, frozen=True, gc=False):
    """A disagreement between sources that no person has decided, as it stood when it became plain."""

    leader: str | None
    dissenter: str | None
    parting: Parting
    """How the leader's account has parted from the dissenter's."""
    scores: dict[str | None, Score]
    """The score of every source that is not muted."""
    has_majority: bool

    def supersedes(self, known: "Dispute") -> bool:
        """Whether a person who has been told of the known dispute should be told of this one too."""
        if self.leader != known.leader or known.dissenter not in self.scores:
            return True
        latest = set(self.parting.leads[-LASTING_PLAYS:])
        is_further_apart = len(latest) == 1 and latest.isdisjoint(known.parting.leads)
        return self.dissenter == known.dissenter and is_further_apart


class Accounts(dict[str | None, Account]):
    """The accounts of one match, by source."""

    def __init__(self) -> None:
        self._incumbent: Account | None = None
        """The account that leads unless a person prefers another. It outlasts a preference, to go back to."""

    def of(self, source: str | None) -> Account:
        return self.get(source) or self.setdefault(source, Account(source, Feed()))

    @property
    def leader(self) -> Account | None:
        """The account that the match follows. None while all agree and none is preferred."""
        preferred = next((account for account in self.values() if account.use is Use.PREFER), None)
        if preferred and preferred.opponents:
            return preferred
        return self._incumbent if self._incumbent and self._incumbent.opponents else preferred

    @property
    def dispute(self) -> Dispute | None:
        """The disagreement that no person has decided, however short it has been."""
        leader = self.leader
        if leader is None or leader.use is Use.PREFER:
            return None
        dissenter = max(leader.opponents, key=lambda other: leader.partings[other].is_lasting)
        scores = {source: account.feed.timeline.score for source, account in self.items() if account.counts}
        has_majority = len(leader.opponents) < len(dissenter.opponents)
        return Dispute(leader.source, dissenter.source, leader.partings[dissenter], scores, has_majority)

    def put_to_use(self, source: str | None, use: Use) -> None:
        """Prefer or mute a source, or do neither. Only one is preferred at a time."""
        for account in self.values():
            if account.use is use is Use.PREFER:
                account.use = Use.NORMAL
        self.of(source).use = use

    def compare(self, changed: Account) -> list[Account]:
        """Hold an account against the others. Returns those whose parting has ended, or proved lasting."""
        turned = []
        for other in self.values():
            if other is changed:
                continue
            was = changed.partings.pop(other, None)
            other.partings.pop(changed, None)
            if changed.is_astray or other.is_astray:
                continue
            if parting := parting_of(changed.events, other.events):
                changed.partings[other], other.partings[changed] = parting, parting.converse()
            if parting and parting.is_lasting and not (was and was.is_lasting):
                changed.estranged.add(other)
                other.estranged.add(changed)
            elif parting or not was:
                continue
            if changed.counts and other.counts:
                turned += [other, changed]
        return turned

    def elect(self, shown: list[Event]) -> None:
        """Of accounts that have parted, stay with the one that is shown, until more are against it."""
        if self._incumbent and not self._incumbent.partings:
            self._incumbent = None
        if not (parted := [account for account in self.values() if account.opponents]):
            return
        if self._incumbent is None or self._incumbent not in parted:
            self._incumbent = min(parted, key=lambda account: parting_of(shown, account.events) is not None)
        self._incumbent = min([self._incumbent, *parted], key=lambda account: len(account.opponents))
