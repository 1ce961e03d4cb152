"""Which of an author's predictions counts."""

import numpy as np

from aggregation.arrays import Array, Booleans, Integers


def run_starts(*columns: Array) -> Booleans:
    """Marks each row of sorted columns that differs from the row before it."""
    starts = np.zeros(len(columns[0]), dtype=np.bool_)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def last_words(voice: Array, at: Array, post: Array, pick: Array, negated: Booleans) -> Integers:
    """The row that counts for each `voice`, such as one author on one question, in their order.

    It is in their latest post, and the higher `post` is the later of two at one instant. Within
    it, saying what will happen beats saying what will not. If it still names different outcomes,
    that voice has no row.

    >>> voice, at, pick = np.array([[7, 7, 8, 8], [1, 2, 3, 3], [0, 1, 0, 1]])
    >>> last_words(voice, at, at, pick, np.zeros(4, dtype=bool)).tolist()
    [1]
    """
    order = np.lexsort((pick, ~negated, post, at, voice))
    statement = np.flatnonzero(run_starts(voice[order], post[order], negated[order]))
    # The row before each start is an end, and the row before the first is the last.
    last = np.flatnonzero(np.roll(run_starts(voice[order]), -1))
    first = statement[np.searchsorted(statement, last, side="right") - 1]
    return np.asarray(order[last[pick[order[first]] == pick[order[last]]]])
