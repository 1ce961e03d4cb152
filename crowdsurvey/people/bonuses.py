"""What recruited participants have earned in a week: by outside id, in whole currency units.

Excluded ballots earn nothing.
"""

from decimal import Decimal

import numpy as np

import aggregation
from crowdsurvey.forecasts.inputs import closed_answers
from crowdsurvey.people.standings import tally
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.schedule import close_due
from crowdsurvey.survey.crowds import EVERYONE
from crowdsurvey.survey.models import Ballot

_STEPS_PER_POINT = 1_000_000


def bonuses(season: Season, week: Week, per_right_pick: Decimal) -> dict[str, Decimal]:
    scores = tally(season, Ballot.objects.filter(week=week))
    return {
        outside_id: per_right_pick * scores[person][0]
        for person, outside_id in _outside_ids(season).items()
        if scores.get(person, [0])[0]
    }


def serum_bonuses(season: Season, week: Week, budget: Decimal) -> dict[str, Decimal]:
    """The budget, shared in proportion to truth serum points and rounded down to cents."""
    points = _serum_points(season, week)
    payable = {name: points[pk] for pk, name in _outside_ids(season).items() if pk in points}
    total, cents = sum(payable.values()), int(budget * 100)
    shares = {name: cents * earned // total for name, earned in payable.items()}
    return {name: Decimal(share).scaleb(-2) for name, share in shares.items() if share}


def _serum_points(season: Season, week: Week) -> dict[int, int]:
    """By participant id: how far each of their answers scored above the week's lowest, summed.

    Raising every score alike keeps the reward for honesty, and makes any answer better than none.
    """
    close_due(season)
    answers = closed_answers(season, week).of(season.crowds.get(slug=EVERYONE), week)
    scores = aggregation.truth_serum(
        answers.fixture, answers.pick, outcomes=answers.outcomes, **answers.expectations
    )
    scored = ~np.isnan(scores)
    steps = np.rint(scores[scored] * _STEPS_PER_POINT)
    ballots, row = np.unique(answers.ballot[scored], return_inverse=True)
    # The extra step shares the budget evenly where all answers score the same.
    sums = np.bincount(row, steps - steps.min(initial=0) + 1).astype(np.int64)
    points = dict(zip(ballots.tolist(), sums.tolist(), strict=True))
    owners = Ballot.objects.filter(week=week).values_list("pk", "participant")
    return {person: points[ballot] for ballot, person in owners if ballot in points}


def _outside_ids(season: Season) -> dict[int, str]:
    contacts = season.contacts.exclude(outside_id="").order_by("outside_id")
    return dict(contacts.values_list("participant", "outside_id"))
