"""Smaller crowds, drawn at random from the people who answered."""

import numpy as np

from aggregation.arrays import Column, Integers
from aggregation.errors import InputError
from aggregation.labels import encode


def subcrowds(
    person: Column, size: int, draws: int, seed: int | np.random.Generator = 0
) -> tuple[Integers, Integers]:
    """Draw `size` people without replacement, `draws` times over, each with all their answers.

    Gives the positions of the answers in `person`, and the draw that each belongs to. Where there
    are no more than `size` people, every draw has them all.

    >>> rows, draw = subcrowds(["Ann", "Bo", "Ann", "Bo"], size=1, draws=3)
    >>> draw.tolist()
    [0, 0, 1, 1, 2, 2]
    """
    for name, value in (("size", size), ("draws", draws)):
        if value < 1:
            raise InputError("must be at least 1", name)
    codes = encode("person", person).complete().codes
    order = np.argsort(codes, kind="stable")
    _, starts, counts = np.unique(codes[order], return_index=True, return_counts=True)
    size, lots = min(size, len(starts)), np.random.default_rng(seed).random((draws, len(starts)))
    chosen = lots.argpartition(size - 1, axis=1)[:, :size].ravel()
    answers = counts[chosen]
    within = np.arange(answers.sum()) - np.repeat(answers.cumsum() - answers, answers)
    draw = np.repeat(np.arange(draws).repeat(size), answers)
    return order[np.repeat(starts[chosen], answers) + within], draw
