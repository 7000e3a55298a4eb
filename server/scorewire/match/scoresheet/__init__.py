"""A match's plays: what its feed says, if it has one, under what people have corrected."""

from scorewire.match.scoresheet.sheet import Scoresheet

__all__ = ["Scoresheet"]
