"""A match's plays. Data flows one way, and the feed never hears of a person.

items -> feed -> its plays, point by point (`points`) -+
                                                       +-> `reconcile` -> the timeline (`sheet`)
a correction -> `edits`, decided once (`editing`) -----+
"""

from scorewire.match.scoresheet.sheet import Scoresheet

__all__ = ["Scoresheet"]
