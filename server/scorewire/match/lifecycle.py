"""A match's whole life as one table. No other rule asks what state a match is in before it acts."""

from enum import StrEnum

from scorewire.errors import (
    AlreadyLive,
    Confirmed,
    Finished,
    IdTaken,
    NotConfirmed,
    NotFinished,
    NotFound,
    NotStarted,
    ScorewireError,
)
from scorewire.model import Match, Status


class Phase(StrEnum):
    UNKNOWN = "unknown"
    SCHEDULED = "scheduled"
    LIVE = "live"
    FINISHED = "finished"
    CONFIRMED = "confirmed"
    DELETED = "deleted"


class Action(StrEnum):
    CREATE = "create"
    SCHEDULE = "schedule"
    BEGIN = "begin"
    ITEM = "item"
    EDIT = "edit"
    RUN_CLOCK = "run the clock"
    CORRECT = "correct"
    AMEND = "amend"
    FINISH = "finish"
    CALL_OFF = "call off"
    """A finish with an ending."""
    ENTER_RESULT = "enter a result"
    AMEND_FINISH = "amend the finish"
    REOPEN = "reopen"
    CONFIRM = "confirm"
    UNCONFIRM = "unconfirm"
    SPLIT = "split"
    HAND_OVER = "hand over"
    """A court's split, which leaves the result alone."""
    SET_ASIDE = "set aside"
    MOVE = "move"
    """The match's game goes to another. Where that leads depends on what comes in its place."""
    TAKE_GAME = "take a game"
    DELETE = "delete"
    EXPIRE = "expire"


UNKNOWN, SCHEDULED, LIVE, FINISHED, CONFIRMED, DELETED = Phase
NO = None

# Where each action leads from each phase, or NO if it is refused. Nothing leads on from DELETED.
TABLE: dict[Action, tuple[Phase | None, ...]] = {
    #                     UNKNOWN    SCHEDULED  LIVE      FINISHED   CONFIRMED
    Action.CREATE:       (LIVE,      NO,        NO,       NO,        NO),
    Action.SCHEDULE:     (SCHEDULED, NO,        NO,       NO,        NO),
    Action.BEGIN:        (NO,        LIVE,      NO,       NO,        NO),
    Action.ITEM:         (LIVE,      LIVE,      LIVE,     FINISHED,  CONFIRMED),
    Action.EDIT:         (NO,        SCHEDULED, LIVE,     FINISHED,  NO),
    Action.RUN_CLOCK:    (NO,        NO,        LIVE,     NO,        NO),
    Action.CORRECT:      (NO,        LIVE,      LIVE,     NO,        NO),
    Action.AMEND:        (NO,        LIVE,      LIVE,     FINISHED,  NO),
    Action.FINISH:       (NO,        NO,        FINISHED, NO,        NO),
    Action.CALL_OFF:     (NO,        FINISHED,  FINISHED, NO,        NO),
    Action.ENTER_RESULT: (NO,        FINISHED,  NO,       NO,        NO),
    Action.AMEND_FINISH: (NO,        NO,        FINISHED, FINISHED,  NO),
    Action.REOPEN:       (NO,        NO,        NO,       LIVE,      NO),
    Action.CONFIRM:      (NO,        NO,        NO,       CONFIRMED, NO),
    Action.UNCONFIRM:    (NO,        NO,        NO,       NO,        FINISHED),
    Action.SPLIT:        (NO,        NO,        LIVE,     FINISHED,  NO),
    Action.HAND_OVER:    (NO,        NO,        LIVE,     FINISHED,  CONFIRMED),
    Action.SET_ASIDE:    (NO,        NO,        LIVE,     NO,        NO),
    Action.MOVE:         (NO,        NO,        LIVE,     FINISHED,  NO),
    Action.TAKE_GAME:    (NO,        SCHEDULED, LIVE,     FINISHED,  NO),
    Action.DELETE:       (NO,        DELETED,   DELETED,  DELETED,   NO),
    Action.EXPIRE:       (NO,        NO,        NO,       DELETED,   DELETED),
}  # fmt: skip

_MOVES = {(action, phase): to for action, row in TABLE.items() for phase, to in zip(Phase, row, strict=False)}
_PHASES = {Status.SCHEDULED: SCHEDULED, Status.LIVE: LIVE, Status.FINISHED: FINISHED}
STATUSES = {phase: status for status, phase in _PHASES.items()} | {CONFIRMED: Status.FINISHED}


def phase_of(match: Match | None, *, deleted: bool = False) -> Phase:
    if match is None:
        return DELETED if deleted else UNKNOWN
    return CONFIRMED if match.confirmed else _PHASES[match.status]


def after(match_id: str, phase: Phase, action: Action) -> Phase:
    """The phase that the action leads to. Raises the refusal if the table has none."""
    if (to := _MOVES.get((action, phase))) is None:
        raise _refusal(match_id, phase, action)
    return to


def no_such_match(match_id: str, phase: Phase = UNKNOWN) -> NotFound:
    if phase is DELETED:
        return NotFound(f"The match {match_id!r} has been deleted.")
    return NotFound(f"There is no match {match_id!r}. Start it, or send its first item.")


def _refusal(match_id: str, phase: Phase, action: Action) -> ScorewireError:
    match phase, action:
        case Phase.UNKNOWN, _:
            return no_such_match(match_id)
        case Phase.DELETED, _:
            return IdTaken(f"The match {match_id!r} has been deleted, and its id stays taken. Use a new one.")
        case _, Action.CREATE | Action.SCHEDULE:
            return IdTaken(f"The id {match_id!r} names another match, for ever. Choose a new one.")
        case Phase.CONFIRMED, _:
            return Confirmed(f"{match_id} has finished, and is confirmed. Lift the confirmation first.")
        case Phase.SCHEDULED, Action.FINISH | Action.AMEND_FINISH:
            return NotStarted(
                f"{match_id} is scheduled, and has not started. Start it first, or give an ending: "
                "forfeit, abandoned or cancelled."
            )
        case Phase.SCHEDULED, Action.MOVE:
            return NotStarted(f"{match_id} is scheduled, so it has no game to move. Edit its court or time.")
        case Phase.SCHEDULED, _:
            return NotStarted(f"{match_id} is scheduled, and has not started. Start it first.")
        case Phase.LIVE, Action.BEGIN:
            return AlreadyLive(f"{match_id} is live already. Only a fixture can be started.")
        case Phase.LIVE, Action.REOPEN:
            return AlreadyLive(f"{match_id} is live already. Only a finished match can be reopened.")
        case Phase.LIVE, _:
            return NotFinished(f"{match_id} is still live. Finish it first.")
        case _, Action.UNCONFIRM:
            return NotConfirmed(f"{match_id} has finished, but is not confirmed. There is nothing to lift.")
        case _, Action.FINISH | Action.CALL_OFF:
            return Finished(f"{match_id} has finished already. To change how, amend it with `amend=true`.")
        case _, Action.CORRECT:
            return Finished(f"{match_id} has finished. Reopen it first, or amend it with `amend=true`.")
    return Finished(f"{match_id} has finished. Reopen it first.")
