"""People grouped by their self-rated knowledge, over a selection's scored games."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aggregation.meta_knowledge import correlation
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.analysis.week_summaries import BINS, LEVELS, NO_ANSWER, week_summary
from crowdsurvey.survey.models import Confidence, Crowd, Knowledge

UNRATED = "Knowledge not given"


@dataclass(frozen=True)
class People:
    name: str
    correct: NDArray[np.float64]
    picks: NDArray[np.float64]
    """Like `correct`, one for each person."""

    def __len__(self) -> int:
        return len(self.picks)

    @property
    def accuracy(self) -> NDArray[np.float64]:
        return self.correct / self.picks


@dataclass(frozen=True)
class Group(People):
    rated: NDArray[np.int64]
    rated_right: NDArray[np.int64]
    """Like `rated`, answers by confidence."""
    agreement: NDArray[np.int64]
    """Answers by bin of estimated agreement and bin of actual agreement."""
    moments: NDArray[np.float64]
    """Of estimated and actual agreement, by bin of the estimate."""

    @property
    def correlation(self) -> float:
        return correlation(self.moments.sum(axis=0))


def knowledge_groups(selection: Selection, crowd: Crowd) -> list[Group]:
    """Most knowledgeable first. A returning person counts once in each level that they gave."""
    outcomes = dict(zip([game.pk for game in selection.games], selection.outcomes, strict=True))
    rated, rated_right = np.zeros((2, LEVELS, len(Confidence)), np.int64)
    agreement = np.zeros((LEVELS, BINS, BINS), np.int64)
    moments = np.zeros((LEVELS, BINS, 6))
    ballots = []
    for week in selection.scored_weeks:
        summary = week_summary(selection.season, crowd, week)
        scored = np.flatnonzero(np.isin(summary.fixtures, list(outcomes)))
        outcome = np.array([outcomes[pk] for pk in summary.fixtures[scored].tolist()], np.int64)
        rated += summary.confidence[scored].sum(axis=(0, 1))
        rated_right += summary.confidence[scored, outcome].sum(axis=0)
        agreement += summary.agreement[scored].sum(axis=0)
        moments += summary.moments[scored].sum(axis=0)
        picks = summary.picks[:, scored]
        totals = (picks == outcome).sum(axis=1), (picks != NO_ANSWER).sum(axis=1)
        ballots.append(np.column_stack([summary.participant, summary.level, *totals]))

    table = np.concatenate(ballots)
    groups = []
    for level, name in [*Knowledge.choices, (0, UNRATED)]:
        participant, _, correct, answered = table[(table[:, 1] == level) & (table[:, 3] > 0)].T
        if len(participant):
            person = np.unique(participant, return_inverse=True)[1]
            groups.append(
                Group(
                    str(name),
                    correct=np.bincount(person, correct).astype(np.float64),
                    picks=np.bincount(person, answered).astype(np.float64),
                    rated=rated[level],
                    rated_right=rated_right[level],
                    agreement=agreement[level],
                    moments=moments[level],
                )
            )
    return groups


def media_experts(selection: Selection) -> People:
    scores = [expert.scores for expert in selection.experts if selection.covered_by(expert)]
    correct, picks = np.array([(s.correct, s.games) for s in scores], float).reshape(-1, 2).T
    return People("Media experts", correct, picks)
