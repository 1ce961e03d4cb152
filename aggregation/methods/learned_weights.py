"""Authors' weights learnt from earlier games: 4.4.1 of UzZaman, Blanco and Matthews (2012)."""

from collections.abc import Callable

import numpy as np

from aggregation.arrays import Booleans, Floats, Integers
from aggregation.forecasts import Forecasts
from aggregation.methods.post_authors import PostAuthors

_FEWEST = 20
_GROWTH = 1.1
_LEAST_WEIGHT = 0.01
_LEVELS = 11

Fit = Callable[[Floats, Booleans, Integers, Floats], Floats]
"""From features, whether each was right and how often it occurs, to weights for other features."""


def logistic_weighted(authors: PostAuthors) -> Forecasts:
    """Weigh each vote by its chance of being right, from a logistic regression."""
    return _walk_forward(authors, _logistic)


def svm_weighted(authors: PostAuthors) -> Forecasts:
    """Weigh each vote by a linear support vector regression of whether such votes were right."""
    return _walk_forward(authors, _support_vectors)


def _logistic(features: Floats, right: Booleans, times: Integers, wanted: Floats) -> Floats:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    return np.asarray(model.fit(features, right, sample_weight=times).predict_proba(wanted)[:, 1])


def _support_vectors(features: Floats, right: Booleans, times: Integers, wanted: Floats) -> Floats:
    from sklearn.svm import LinearSVR

    # With the unsquared loss, targets of 0 and 1 would pull every weight to the commoner one.
    model = LinearSVR(
        epsilon=0.1, loss="squared_epsilon_insensitive", dual=False, tol=1e-10, random_state=0
    )
    return np.asarray(model.fit(features, right, sample_weight=times).predict(wanted))


def _profiles(authors: PostAuthors) -> tuple[Floats, Integers]:
    """The distinct rows of features, each feature at one of 11 levels, and each vote's row.

    A fit then takes the same time, and gives the same result, however the votes are stored.
    """
    reach = [np.log10(np.nan_to_num(count) + 1) for count in (authors.followers, authors.friends)]
    levels = np.rint([10 * authors.accuracy, np.log2(authors.made + 1), *reach])
    shape = [_LEVELS] * len(levels)
    codes = np.ravel_multi_index(tuple(levels.astype(np.int64)), shape, mode="clip")
    distinct, profile = np.unique(codes, return_inverse=True)
    return np.column_stack(np.unravel_index(distinct, shape)) / (_LEVELS - 1) - 0.5, profile


def _walk_forward(authors: PostAuthors, fit: Fit) -> Forecasts:
    """Weights are equal until enough votes are scored, and fitted again as those grow."""
    features, profile = _profiles(authors)
    example, place = (2 * profile + authors.right)[authors.scored], authors.place[authors.scored]
    example = example[np.argsort(place)]
    place.sort()
    steps, step = np.unique(authors.timeline.known, return_inverse=True)
    fits, used, due = [np.ones(len(features))], [], float(_FEWEST)
    for size in np.searchsorted(place, steps):
        if size >= due:
            times = np.bincount(example[:size])
            seen = np.flatnonzero(times)
            right = seen % 2 == 1
            if right.any() and not right.all():
                weights = fit(features[seen // 2], right, times[seen], features)
                fits.append(weights.round(6).clip(_LEAST_WEIGHT, 1))
                due = size * _GROWTH
        used.append(len(fits) - 1)
    latest = np.array(used, dtype=np.int64)[step[authors.votes.game]]
    return authors.votes.count(np.array(fits)[latest, profile])
