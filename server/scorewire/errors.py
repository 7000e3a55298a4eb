"""Every refusal, with the `code` and HTTP status that it has on the wire."""


class ScorewireError(Exception):
    """A refused call. The message names the cause and the mend, and writes a parameter as `name`.

    `field` is the part of the body, the query or the path whose value was refused, if the fault is in one.
    """

    code = "error"
    status = 500

    def __init__(self, message: str = "", field: str | None = None) -> None:
        super().__init__(message)
        self.field = field

    @property
    def message(self) -> str:
        return str(self)


class BadRequest(ScorewireError):
    code, status = "bad_request", 400


class Unauthorized(ScorewireError):
    code, status = "unauthorized", 401


class Forbidden(ScorewireError):
    code, status = "forbidden", 403


class NotFound(ScorewireError):
    code, status = "not_found", 404


class AlreadyLive(ScorewireError):
    code, status = "already_live", 409


class IdTaken(ScorewireError):
    code, status = "id_taken", 409


class Finished(ScorewireError):
    code, status = "finished", 409


class NotStarted(ScorewireError):
    code, status = "not_started", 409


class NotFinished(ScorewireError):
    code, status = "not_finished", 409


class Confirmed(ScorewireError):
    code, status = "confirmed", 409


class NotConfirmed(ScorewireError):
    code, status = "not_confirmed", 409


class NothingToUndo(ScorewireError):
    code, status = "nothing_to_undo", 409


class NothingToSplit(ScorewireError):
    code, status = "nothing_to_split", 409


class KeyReused(ScorewireError):
    code, status = "key_reused", 409


class WrongSport(ScorewireError):
    code, status = "wrong_sport", 409


class Stale(ScorewireError):
    code, status = "stale", 409


class Gone(ScorewireError):
    code, status = "gone", 410


class TooLarge(ScorewireError):
    code, status = "too_large", 413


class Unavailable(ScorewireError):
    code, status = "unavailable", 503


ERRORS_BY_CODE = {error.code: error for error in ScorewireError.__subclasses__()}
