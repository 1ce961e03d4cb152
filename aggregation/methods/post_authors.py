"""Weighing posts by their authors: section 4.4 of UzZaman, Blanco and Matthews (2012)."""

import numpy as np

from aggregation.arrays import Column, Floats, fractions_of_total
from aggregation.columns import check_lengths, numbers, refuse
from aggregation.forecasts import Forecasts
from aggregation.labels import encode
from aggregation.methods.post_votes import PostVotes
from aggregation.methods.rounding import on_grid
from aggregation.methods.schedule import UNKNOWN, Schedule
from aggregation.scoring import home_points

# Nearest to a half first, since the first of equally good values is chosen.
_LAMBDAS = np.array(sorted(range(21), key=lambda step: abs(step - 10))) / 20


class PostAuthors:
    """What was known of each vote's author `at` the time of the post: finished games only.

    `at` and the schedule's times are numbers on one scale, and its results are outcome indices.
    An author has at most one vote a question. A missing count of followers or friends is NaN.

    >>> votes = PostVotes(["a", "a", "b", "b"], pick=[0, 2, 0, 2])
    >>> schedule = Schedule(["a", "b"], start=[1, 5], result=[0, None], duration=2)
    >>> authors = PostAuthors(votes, ["Ann", "Bo"] * 2, at=[0, 0, 4, 4], schedule=schedule)
    >>> authors.accuracy.tolist()
    [0.5, 0.5, 0.75, 0.25]
    >>> authors.by_accuracy().probability.round(3).tolist()
    [[0.5, 0.5], [0.75, 0.25]]
    """

    def __init__(
        self,
        votes: PostVotes,
        author: Column,
        at: Column,
        *,
        schedule: Schedule,
        followers: Column | None = None,
        friends: Column | None = None,
    ) -> None:
        people, times = encode("author", author).complete(), numbers("at", at)
        check_lengths(question=votes.game, author=people, at=times)
        refuse("at", times, ~np.isfinite(times), "must be a finite number")
        self.votes, game, width = votes, votes.game, votes.ballot.shape[1]
        self.followers = _counts("followers", followers, votes)
        self.friends = _counts("friends", friends, votes)
        self.timeline = schedule.timeline(votes.questions)
        indices = np.tile(np.arange(width), (len(votes.questions), 1))
        self.result = schedule.results(votes.questions, indices)
        self.scored = self.result[game] != UNKNOWN
        self.right = self.scored & (votes.ballot[np.arange(len(game)), self.result[game]] > 0)
        # Without draws, a vote about one backs both sides and so has said nothing.
        self.scored &= ~votes.ballot.all(axis=1)
        self.right &= self.scored
        self.place = np.argsort(self.timeline.order)[game]
        """How many questions finish before each vote's own."""

        # With the scored votes sorted by author and then by finishing, a record is a run of them.
        finished = schedule.finished(votes.questions)[self.timeline.order]
        known = np.searchsorted(finished, times, side="right")
        first = people.codes.astype(np.int64) * (len(finished) + 1)
        rows = np.flatnonzero(self.scored)
        rows = rows[np.argsort((first + self.place)[rows])]
        keys = (first + self.place)[rows]
        start, end = np.searchsorted(keys, first), np.searchsorted(keys, first + known)
        rights = np.concatenate([[0], np.cumsum(self.right[rows])])
        longest = np.zeros(len(finished) + 1, dtype=np.int64)
        np.maximum.at(longest, self.place[rows] + 1, np.arange(len(rows)) - start[rows] + 1)

        self.made = end - start
        """How many scored predictions the author had."""
        self.accuracy: Floats = (rights[end] - rights[start] + 1 / width) / (self.made + 1)
        """Equation 8, with one more prediction that is right as often as a guess."""
        self.history: Floats = (self.made + 1) / (np.maximum.accumulate(longest)[known] + 1)
        """Equation 9, with one added above and below, so that a newcomer has a say."""

    def by_accuracy(self) -> Forecasts:
        return self.votes.count(self.accuracy)

    def by_history(self) -> Forecasts:
        return self.votes.count(self.history)

    def by_followers(self) -> Forecasts:
        return self.votes.count(self.followers + 1)

    def by_friends(self) -> Forecasts:
        return self.votes.count(self.friends + 1)

    def by_average(self) -> Forecasts:
        """By the mean of those four, each count as a part of the largest on its question."""
        reach = self.votes.relative(self.followers + 1) + self.votes.relative(self.friends + 1)
        return self.votes.count((self.accuracy + self.history + reach) / 4)

    def by_trust(self) -> Forecasts:
        """By λ · history + (1 - λ) · accuracy: equation 10."""
        share = self.lambdas()[self.votes.game]
        return self.votes.count(share * self.history + (1 - share) * self.accuracy)

    def lambdas(self) -> Floats:
        """For each question, the λ in steps of 0.05 with the least RMSE on those finished."""
        history, accuracy = self.votes.totals(self.history), self.votes.totals(self.accuracy)
        happened = home_points(np.eye(history.shape[1]))[self.result]
        points = [
            home_points(fractions_of_total(share * history + (1 - share) * accuracy))
            for share in _LAMBDAS
        ]
        # Coarser than the rounding in the totals, so that values which change nothing stay level.
        errors = on_grid(((np.array(points) - happened) ** 2).round(7)) * (self.result != UNKNOWN)
        so_far = np.pad(errors[:, self.timeline.order].cumsum(axis=1), [(0, 0), (1, 0)])
        best: Floats = _LAMBDAS[so_far.argmin(axis=0)]
        return best[self.timeline.known]


def _counts(name: str, column: Column | None, votes: PostVotes) -> Floats:
    if column is None:
        return np.full(len(votes.game), np.nan)
    counts = numbers(name, column).astype(np.float64)
    check_lengths(**{"question": votes.game, name: counts})
    refuse(name, counts, (counts < 0) | np.isinf(counts), "must be a count")
    return counts
