"""The `disagree` alert for each guess about a correction: what it says, and what clears it."""

from scorewire.feed.item import clock
from scorewire.match.scoresheet.reconcile import Guess, GuessKind
from scorewire.model import Alert, Match, Remedy, score_text

_WHAT_HAPPENED = {
    GuessKind.GAINED: (
        "At about {time} the feed gave {points} to {team}, which looks like what a person had added. It "
        "counts once, so the score became {score}. If it was another play, add {points} for {team}."
    ),
    GuessKind.LOST: (
        "At about {time} the feed took {points} off {team}, which looks like what a person had done. It "
        "counts once, so the score became {score}. If it was another play, take {points} off {team}."
    ),
    GuessKind.GAINED_MORE: (
        "At about {time} the feed gave {team} points with no play, more than a person had added. Both count, "
        "so the score became {score}. If the feed's include the person's, take {points} off {team}."
    ),
    GuessKind.LOST_OTHER: (
        "At about {time} the feed took points off {team}, but not the number that a person had. Both count, "
        "so the score became {score}. If they were one correction, add {points} for {team}."
    ),
    GuessKind.UNSENT: (
        "By {time} the feed had moved on without {points} that a person added for {team} and expected from "
        "it. That stays, so the score became {score}. If the feed is right, take {points} off {team}."
    ),
}


def message_of(guess: Guess, match: Match) -> str:
    count = abs(guess.remedy.points)
    return _WHAT_HAPPENED[guess.kind].format(
        time=clock(guess.elapsed),
        team=match.teams[guess.remedy.team - 1],
        points="1 point" if count == 1 else f"{count} points",
        score=score_text(match.score),
    )


def subject_of(doubt: Guess | Alert) -> tuple[int | None, Remedy | None]:
    """A key that a guess shares with its alert, for as long as the guess stands."""
    return doubt.event, doubt.remedy
