"""Who took part in a selection's weeks. Only answers to closed games are counted."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Exists, OuterRef

from crowdsurvey.analysis.selection import Selection
from crowdsurvey.analysis.week_summaries import NO_ANSWER, week_summary
from crowdsurvey.survey.models import Answer, Ballot, Crowd


@dataclass(frozen=True)
class Turnout:
    people: int
    ballots: list[int]
    """For each of the selection's weeks."""
    answers: int
    scored_answers: int


def turnout(selection: Selection, crowd: Crowd) -> Turnout:
    people: set[int] = set()
    ballots, answers, scored_answers = [], 0, 0
    scored = [game.pk for game in selection.games]
    for week in selection.weeks:
        summary = week_summary(selection.season, crowd, week)
        people.update(summary.participant.tolist())
        ballots.append(len(summary.participant))
        by_game = (summary.picks != NO_ANSWER).sum(axis=0)
        answers += int(by_game.sum())
        scored_answers += int(by_game[np.isin(summary.fixtures, scored)].sum())
    return Turnout(len(people), ballots, answers, scored_answers)


def exclusions(selection: Selection) -> list[int]:
    """How many ballots were excluded in each week."""
    answered = Exists(Answer.objects.filter(ballot=OuterRef("pk"), fixture__closed=True))
    excluded = Ballot.objects.exclude(exclusion="").filter(answered)
    return [excluded.filter(week=week).count() for week in selection.weeks]
