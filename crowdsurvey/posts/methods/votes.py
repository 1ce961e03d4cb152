"""The predictions that count, read once and held as arrays."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from django.db import connection
from django.db.models import BigIntegerField, Case, F, Func, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from aggregation.last_word import last_words
from crowdsurvey.forecasts.leaderboard import scored_outcome
from crowdsurvey.posts.models import Mention, Prediction
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import PLAYED

Kind = Prediction.Kind
KINDS = list(Kind)
OWN = (Kind.STRONG, Kind.WEAK)
"""The kinds in which authors say what they themselves expect."""
BY_AUTHOR = ["posts_by_accuracy", "posts_by_history", "posts_by_average", "posts_by_trust"]
LEARNED = ["posts_logistic", "posts_svm"]
BY_COUNTS = ["posts_by_followers", "posts_by_friends"]
_COUNTS = ("followers", "friends")


@dataclass(frozen=True)
class Votes:
    """One row a prediction."""

    id: NDArray[np.int64]
    fixture: NDArray[np.int64]
    kind: NDArray[np.int64]
    """An index into `KINDS`."""
    pick: NDArray[np.int64]
    """An `Outcome`, which can be a draw whatever the season."""
    negated: NDArray[np.bool_]
    at: NDArray[np.float64]
    """Seconds since 1970."""
    author: NDArray[np.int64]
    """Authors numbered from 0, among them one for each post that is not `signed`."""
    signed: NDArray[np.bool_]
    author_key: NDArray[np.int64]
    """Means nothing unless `signed`."""
    followers: NDArray[np.float64]
    """NaN where unknown, as are `friends`."""
    friends: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.id)

    def take(self, rows: NDArray[Any]) -> "Votes":
        return Votes(**{name: column[rows] for name, column in vars(self).items()})

    def of(self, *kinds: Kind) -> "Votes":
        return self.take(np.isin(self.kind, [KINDS.index(kind) for kind in kinds]))


class AuthorRecord(NamedTuple):
    scored: int
    right: int

    @property
    def accuracy(self) -> float:
        return self.right / self.scored


class Microseconds(Func):
    """An instant as a whole number, since making a datetime of each is most of a large read."""

    output_field = BigIntegerField()
    template = "(EXTRACT(EPOCH FROM %(expressions)s) * 1000000)::bigint"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        # SQLite's date functions round to milliseconds, so the fraction is read as it is written.
        seconds = "strftime('%%%%s', substr(%(expressions)s, 1, 19))"
        template = f"({seconds} * 1000000 + substr(%(expressions)s, 21))"
        return self.as_sql(compiler, connection, template=template, **context)


def eligible(season: Season) -> QuerySet[Prediction]:
    """Those that stand, and came before the kick-off that their game has now."""
    return Prediction.objects.filter(
        fixture__week__season=season,
        fixture__status__in=PLAYED,
        pick__isnull=False,
        post__at__lt=F("fixture__kickoff"),
    ).exclude(review=Prediction.Review.REJECTED)


def mentions(season: Season) -> QuerySet[Mention]:
    return Mention.objects.filter(
        fixture__week__season=season, fixture__status__in=PLAYED, at__lt=F("fixture__kickoff")
    )


def counted(season: Season, kinds: Collection[Kind] = KINDS) -> Votes:
    """Each author's last word on each game, of each kind."""
    table = _read(eligible(season).filter(kind__in=kinds))
    signed, negated = table["signed"].astype(bool), table["negated"].astype(bool)
    author = np.unique(table["author_key"], return_inverse=True)[1] * 2 + signed
    author = np.unique(author, return_inverse=True)[1]
    game = np.unique(table["fixture"], return_inverse=True)[1]
    voice = (game * len(KINDS) + table["kind"]) * len(table) + author
    votes = Votes(
        **{name: table[name] for name in ("id", "fixture", "kind", "pick", "author_key")},
        **{name: np.where(table[name] < 0, np.nan, table[name]) for name in _COUNTS},
        negated=negated,
        at=table["at"] / 1e6,
        author=author,
        signed=signed,
    )
    return votes.take(last_words(voice, table["at"], table["post"], table["pick"], negated))


def _read(predictions: QuerySet[Prediction]) -> NDArray[np.void]:
    kinds = [When(kind=kind, then=place) for place, kind in enumerate(KINDS)]
    columns: dict[str, Any] = {
        "id": "pk",
        "fixture": "fixture",
        "pick": "pick",
        "negated": "negated",
        "post": "post__key",
        "kind": Case(*kinds),
        "at": Microseconds("post__at"),
        "signed": Q(post__author_key__isnull=False),
        "author_key": Coalesce("post__author_key", "post__key"),
        **{name: Coalesce(f"post__{name}", Value(-1, BigIntegerField())) for name in _COUNTS},
    }
    # Straight from the cursor: every column is a number, and needs none of Django's converters.
    with connection.cursor() as cursor:
        cursor.execute(*predictions.values_list(*columns.values()).query.sql_with_params())
        return np.fromiter(cursor, dtype=[(name, np.int64) for name in columns])


def author_records(season: Season, kinds: Collection[Kind] = OWN) -> dict[int, AuthorRecord]:
    """By `author_key`, for those with a scored prediction. A negated one is right if it held."""
    results = {
        fixture.pk: season.outcomes[index]
        for fixture in season.fixtures.order_by("pk")
        if (index := scored_outcome(season, fixture)) is not None
    }
    votes = counted(season, kinds)
    scorable = np.isin(votes.fixture, list(results)) & np.isin(votes.pick, season.outcomes)
    votes = votes.take(votes.signed & scorable)
    result = np.array(list(results.values()))[np.searchsorted(list(results), votes.fixture)]
    keys, author, scored = np.unique(votes.author_key, return_inverse=True, return_counts=True)
    right = np.bincount(author[(votes.pick == result) != votes.negated], minlength=len(keys))
    records = map(AuthorRecord, scored.tolist(), right.tolist())
    return dict(zip(keys.tolist(), records, strict=True))


def why_missing(season: Season) -> dict[str, str]:
    """For each method that the season's posts leave with nothing to work on, the reason."""
    every = eligible(season)
    strong = every.filter(kind=Kind.STRONG)
    followed = strong.filter(post__followers__isnull=False)
    needs: list[tuple[QuerySet[Any], str, list[str]]] = [
        (mentions(season), "No post names a team before its game.", ["posts_mentions"]),
        (every, "No prediction came before its game.", ["posts_all"]),
        (
            every.filter(kind__in=OWN),
            "No strong or weak prediction came before its game.",
            ["posts_predictions"],
        ),
        (
            every.filter(kind=Kind.SUPPORT),
            "No post of support came before its game.",
            ["posts_support"],
        ),
        (
            strong,
            "No strong prediction came before its game.",
            ["posts_strong", *BY_AUTHOR, *BY_COUNTS, *LEARNED],
        ),
        (
            strong.filter(post__author_key__isnull=False),
            "No strong prediction comes with its author.",
            [*BY_AUTHOR, *LEARNED],
        ),
        (followed, "No strong prediction comes with a count of followers.", ["posts_by_followers"]),
        (
            strong.filter(post__friends__isnull=False),
            "No strong prediction comes with a count of friends.",
            ["posts_by_friends"],
        ),
        (
            followed.filter(post__friends__isnull=False, post__author_key__isnull=False),
            "No strong prediction comes with its author and counts of followers and friends.",
            ["posts_by_average"],
        ),
    ]
    reasons: dict[str, str] = {}
    for rows, reason, methods in needs:
        unexplained = [method for method in methods if method not in reasons]
        if unexplained and not rows.exists():
            reasons |= dict.fromkeys(unexplained, reason)
    return reasons
