"""How a crowd split over a game: the numbers behind the paper's Figure 4."""

from typing import TypedDict

import numpy as np

import aggregation
from crowdsurvey.forecasts.inputs import CrowdAnswers
from crowdsurvey.seasons.templatetags.display import percent
from crowdsurvey.survey.models import Confidence


class Side(TypedDict):
    picks: int
    agreement: list[int]
    """People by expected agreement, in ten bins: 0 to 9, 10 to 19, … 90 to 100."""
    confidence: list[int]
    """People by confidence, from 1 to 5."""
    tally: int
    observed: float | None
    expected: float | None


def break_down(answers: CrowdAnswers) -> dict[int, list[Side]]:
    """For each fixture id, a `Side` for each outcome."""
    fixtures, row = np.unique(answers.fixture, return_inverse=True)
    shape = (len(fixtures), len(answers.outcomes))
    cell = row * shape[1] + answers.pick

    def count(bins: np.ndarray, width: int) -> list[list[list[int]]]:
        given = ~np.isnan(bins)
        places = cell[given] * width + bins[given].astype(np.int64)
        counts = np.bincount(places, minlength=shape[0] * shape[1] * width)
        return counts.reshape(*shape, width).tolist()

    picks = count(np.zeros(len(cell)), 1)
    agreement = count(np.minimum(np.floor(answers.agreement / 10), 9), 10)
    confidence = count(answers.confidence - 1, 5)
    shares = aggregation.shares(
        answers.fixture, answers.pick, outcomes=answers.outcomes, **answers.expectations
    )
    observed = dict(zip(shares.question.tolist(), shares.observed.tolist(), strict=True))
    expected = dict(zip(shares.question.tolist(), shares.expected.tolist(), strict=True))
    sums = aggregation.tallies(
        answers.fixture, answers.pick, answers.confidence, outcomes=answers.outcomes
    )
    tally = dict(zip(sums.question.tolist(), sums.tally.tolist(), strict=True))
    return {
        fixture: [
            Side(
                picks=picks[index][side][0],
                agreement=agreement[index][side],
                confidence=confidence[index][side],
                tally=int(tally[fixture][side]) if fixture in tally else 0,
                observed=observed[fixture][side] if fixture in observed else None,
                expected=expected[fixture][side] if fixture in expected else None,
            )
            for side in answers.outcomes
        ]
        for index, fixture in enumerate(fixtures.tolist())
    }


def as_table(sides: list[Side]) -> list[tuple[str, list[int | str]]]:
    """A labelled row for each figure, with a cell for each side."""
    rows: list[tuple[str, list[int | str]]] = [
        ("Picks", [side["picks"] for side in sides]),
        ("Observed share", [percent(side["observed"], 1) for side in sides]),
        ("Expected share", [percent(side["expected"], 1) for side in sides]),
        ("Confidence tally", [side["tally"] for side in sides]),
    ]
    for index in range(10):
        label = f"Expected {10 * index}–{100 if index == 9 else 10 * index + 9}% to agree"
        rows.append((label, [side["agreement"][index] for side in sides]))
    for level in Confidence:
        rows.append((str(level.label), [side["confidence"][level - 1] for side in sides]))
    return rows
