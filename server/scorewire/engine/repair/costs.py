"""Every figure that the search weighs, each with its origin.

A cost is the negative natural logarithm of a chance, so costs add where chances multiply, and a reading
that costs 2.3 more is ten times less likely. The origins are:

    fitted    to 317 NBA games, by bench/fit_costs.py
    sample    the faults of the supplier's sample 2, where about one play in four meets one
    format    follows from the widths of an item's fields
    judged    an estimate, checked with bench/accuracy.py and against real faulty feeds
"""

from math import log

# fmt: off
# Basketball
POINTS = {1: 0.206, 2: 0.618, 3: 0.176}  # fitted: what a play is worth, once the clock has run
SAME_TEAM_AGAIN = 0.352                  # fitted: it is by the team that scored last
FREE_THROW_NEXT = (0.032, 0.626, 0.049, 0.007)  # fitted: in the same second, by what came before (pace.Lead)
ODD_SAME_SECOND = 0.0003                 # fitted: each other kind of play in the same second
WAITS = {                                # fitted: median seconds to the next play, and the spread of their log
    # (same team, free throw)
    (False, False): (22.2, 0.60), (False, True): (18.0, 0.83),
    (True, False): (33.7, 0.50), (True, True): (28.7, 0.65),
}
SECONDS_PER_POINT = 14.2                 # fitted
WAIT_VARIANCE_PER_POINT = 200            # fitted: in square seconds, over a long stretch
LEAD_VARIANCE_PER_POINT = 1.3            # fitted: how unevenly a stretch's points are shared
PACE_SPREAD = 0.15                       # judged: how far a stretch's pace strays from its match's
MISMATCH_SPREAD = 0.12                   # judged: the share of the points by which a better team leads
PACE_PRIOR_POINTS = 60                   # judged: after so many points, a match's own pace counts for half
ANY_WAIT = 1e-5                          # judged: the least chance of any one wait; just above a wrong clock's

# The chance that a play meets a fault. A feed's own record moves these (see `prices`).
LOST = 0.08                              # sample: lost, or not here yet
OUTAGE = 0.005                           # judged: a run of plays is lost
WRONG_TOTAL = 0.028                      # sample
WRONG_POINTS = 0.012                     # judged: half as common as a wrong total
WRONG_TEAM = 0.012                       # judged: the same
WRONG_CLOCK = 0.014                      # judged: the same, and the clock has many bits to flip
HABIT_PRIOR_PLAYS = 60                   # judged: after so many plays, a feed's own record counts for half

# The chance of one particular wrong value, given that the field is wrong
SLIP = 0.10                              # judged: each total that is out by 1, 2 or 3
TENS_SLIP = 0.08                         # judged: each that is out by 10
BIT_FLIP = 0.02                          # judged: each that differs in one bit
ANY_TOTAL = 0.1 / 255                    # format: each of the rest
ANY_POINTS = 1 / 3                       # format
ANY_CLOCK = 1 / 4096                     # format

# The length of a run of lost plays
JOINED_LATE = 0.1 / 200                  # judged: a feed that starts in mid-match, for each number of points
OUTAGE_POINTS = 10                       # judged: the median points of an outage, whose tail is long

# Costs of an item that stands for no play
WILD = 4.5 + 31 * log(2)                 # sample and format: one word out of all 2**31
IDLE = 7.0                               # sample: no points, and the totals as they stand
STRAY = 14.5                             # sample: no points, and other totals
COPY = 5.5                               # judged: a play sent again with another clock, before `drift`
BOTH_TOTALS = 21.0                       # judged: dearer than WILD once the play is paid for, until confirmed

# Costs of an item that arrives after later plays
SWAPPED = 3.0                            # sample: by one play
LATE = 6.4                               # judged: by more, for each length of delay
BACK_FILL = 0.3                          # judged: next to an item that was late too
LATE_PER_POINT = 0.03                    # judged: more, for each point by which it trails the match

# Costs of a review
THREE_TO_TWO = 7.3                       # judged: the usual review, of a foot on the line
WIPED = 9.5                              # judged: the basket does not count
REVIEW_DELAY = 0.3                       # judged: more, for each play since the basket beyond the third
CORRECTED = 7.0                          # judged: the basket is sent again with its new worth
# fmt: on


def wrong_value(sent: int, true: int) -> float:
    """The cost of this very error, in a total that is known to be wrong."""
    error, bits = abs(sent - true), sent ^ true
    chance = ANY_TOTAL + (SLIP if error <= 3 else TENS_SLIP if error == 10 else 0)
    if bits & (bits - 1) == 0:
        chance += BIT_FLIP
    return -log(chance / 2)  # It could have been either total.


def drift(seconds: int) -> float:
    """The cost of a clock that is out by this much: small errors are the likelier, and any is possible."""
    return -log(ANY_CLOCK + 0.25 / (abs(seconds) + 1) ** 2)
