"""Every figure that the search weighs, each with its origin.

A cost is the negative natural logarithm of a chance, so costs add where chances multiply, and a reading
that costs 2.3 more is ten times less likely. The origins are:

    fitted    to 317 NBA games, by bench/fit_costs.py
    sample    the faults of the supplier's sample 2, where about one play in four meets one
    format    follows from the widths of an item's fields
    judged    an estimate, checked with bench/accuracy.py and against real faulty feeds
"""

from math import log

from scorewire.model import Score

# fmt: off
# Basketball
POINTS = {1: 0.204, 2: 0.619, 3: 0.177}  # fitted: what a play is worth, once the clock has run
SAME_TEAM_AGAIN = 0.352                  # fitted: it is by the team that scored last
FREE_THROW_NEXT = (0.028, 0.624, 0.049, 0.007)  # fitted: in the same second, after each `pace.Lead`
ODD_SAME_SECOND = 0.0003                 # fitted: each other kind of play in the same second
WAITS = {                                # fitted: median seconds to the next play, and the log's deviation
    (False, False): (22.2, 0.60),        #   the other team's basket
    (False, True): (18.0, 0.83),         #   the other team's free throw
    (True, False): (33.8, 0.50),         #   the same team's basket
    (True, True): (28.7, 0.65),          #   the same team's free throw
}
SECONDS_PER_POINT = 14.3                 # fitted
WAIT_VARIANCE_PER_POINT = 254            # fitted: in square seconds, over ten plays
LEAD_VARIANCE_PER_POINT = 1.35           # fitted: how unevenly the points of ten plays are shared
PACE_SPREAD = 0.15                       # judged: how far a long stretch's pace strays from its match's
MISMATCH_SPREAD = 0.12                   # judged: the share of the points by which a better team leads
PACE_PRIOR_POINTS = 60                   # judged: after so many points, a match's own pace counts for half
SLOWEST_TEMPO = 2.0                      # judged: so that one wrong clock does not set the match's pace
ANY_WAIT = 1e-5                          # judged: the least chance of a wait; a little above a wrong clock's
ANY_LONG_WAIT = 1e-6                     # judged: the same beyond 1,024 s; a little below a wrong clock's

# The chance that a play meets a fault. A feed's own record moves these (see `prices`).
LOST = 0.08                              # sample: lost, or not here yet
OUTAGE = 0.005                           # judged: a run of plays is lost
WRONG_TOTAL = 0.028                      # sample
WRONG_POINTS = 0.022                     # judged: a little rarer than a wrong total
WRONG_TEAM = 0.012                       # judged: half as common
WRONG_CLOCK = 0.014                      # judged: half as common
REVIEW = 0.003                           # judged: the basket is changed afterwards
WILD = 0.015                             # sample: a random word comes after it
COPY = 0.004                             # judged: it is sent again with another clock
HABIT_PRIOR_PLAYS = 60                   # judged: after so many plays, a feed's own record counts for half
BACKUP_PRIOR_PLAYS = 8                   # judged: the same, for the plays that two sources both lack

# The chance of one particular wrong value, given the fault
SLIP = 0.09                              # judged: each total that is out by 1, 2 or 3
TENS_SLIP = 0.08                         # judged: each that is out by 10
BIT_FLIP = 0.02                          # judged: each that differs in one bit
ANY_TOTAL = 0.1 / 255                    # format: any other, which together are one in ten
TRANSPOSED = 0.03                        # judged: the two totals are in each other's place
BOTH_TOTALS = 4e-9                       # judged: so low that a wild word is likelier, until the next item
ANY_POINTS = 1 / 3                       # format
NEAR_CLOCK = 0.25                        # judged: the clock is out by s seconds, times 1 / (s + 1)**2
ANY_CLOCK = 1 / 4096                     # format
ANY_WORD = 1 / 2**31                     # format

# The length of a run of lost plays
OUTAGE_POINTS = 10                       # judged: the median points of an outage, whose tail is long
JOINED_LATE = 0.1 / 200                  # judged: a feed that starts in mid-match, for each number of points

# The cost of an item that stands for no play
IDLE = 7.0                               # sample: no points, and the totals as they stand
STRAY = 12.5                             # sample: no points, and other totals
STRAY_LIKE_A_PLAY = 18.0                 # judged: no points, but its team's total is just one play higher
SENT_AGAIN = 3.0                         # judged: a copy has the clock of its sending
SENT_AGAIN_SECONDS = 300                 # judged: how much later that may be

# The cost of an item that arrives after later plays
SWAPPED = 3.0                            # sample: by one play
LATE = 6.4                               # judged: by more
SKIPPED = 2.5                            # sample: only another source has sent the play before it
BACK_FILL = 0.3                          # judged: next to an item that was late too
LATE_PER_POINT = 0.03                    # judged: more, for each point by which it trails the match

# The cost of a review, beyond that of there being one
CORRECTED = 0.4                          # judged: the basket is sent again with its new worth
THREE_TO_TWO = 1.2                       # judged: a foot was on the line
WIPED = 2.6                              # judged: the basket does not count
REVIEW_BY_ONE_SOURCE = 1.0               # judged: with a backup, whose copy will soon confirm it
PROMPT_REVIEW_PLAYS = 3                  # judged: the plays within which a review costs no more

# A scorer's late entry
LATE_ENTRY = 0.003                       # judged: the chance that a play is entered after the next one
NEXT_LATE_ENTRY = 3.0                    # judged: the cost of another right after it
SUSPECTED_LATE_ENTRY = 2.0               # judged: the cost of one that waits for later totals to include it
# fmt: on


def wrong_totals(sent: Score, true: Score) -> float:
    """The cost of this very error, in totals that are known to be wrong."""
    if sent[0] != true[0] and sent[1] != true[1]:
        return -log(TRANSPOSED if sent[::-1] == true else BOTH_TOTALS)
    side = int(sent[0] == true[0])
    error, bits = abs(sent[side] - true[side]), sent[side] ^ true[side]
    chance = ANY_TOTAL + (SLIP if error <= 3 else TENS_SLIP if error == 10 else 0)
    if bits.bit_count() == 1:
        chance += BIT_FLIP
    return -log(chance / 2)  # It could have been either total.


def wrong_clock(seconds: int) -> float:
    """The cost of this very error, in a clock that is known to be wrong."""
    return -log(ANY_CLOCK + NEAR_CLOCK / (seconds + 1) ** 2)


def late_entry(plays: int) -> float:
    """The cost of a play's being entered only after so many later ones."""
    return -log(LATE_ENTRY / plays)


def review_delay(plays: int) -> float:
    """The cost of a review's coming only so many plays after its basket."""
    return 2 * log(max(plays / PROMPT_REVIEW_PLAYS, 1))
