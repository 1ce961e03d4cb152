"""Who the posts think will win the tournament, over time."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from crowdsurvey.posts.models import Prediction
from crowdsurvey.seasons.models import Season

MOMENTS = 24
LEADERS = 6


@dataclass(frozen=True)
class Poll:
    at: datetime
    backers: Counter[str]
    """By team: the authors whose latest word, by then, was for it."""

    def share(self, team: str) -> float:
        return self.backers[team] / self.backers.total()


def tournament_talk(season: Season) -> QuerySet[Prediction]:
    return Prediction.objects.filter(post__season=season, champion__isnull=False)


def polls(season: Season) -> list[Poll]:
    """At evenly spaced moments, from the authors' own forecasts: no wishes, and no reposts."""
    own = tournament_talk(season).filter(kind__in=["strong", "weak"], negated=False)
    rows = list(
        own.exclude(review=Prediction.Review.REJECTED)
        .order_by("post__at", "post__key", "champion__name")
        .values_list("post__at", "post__author_key", "post__key", "champion__name")
    )
    if not rows:
        return []
    first, last = rows[0][0], rows[-1][0]
    moments = sorted({first + (last - first) * step / MOMENTS for step in range(1, MOMENTS + 1)})
    latest: dict[tuple[int | None, int | None], str] = {}
    found, waiting = [], rows[::-1]
    for moment in moments:
        while waiting and waiting[-1][0] <= moment:
            _, author, post, team = waiting.pop()
            latest[author, post if author is None else None] = team
        found.append(Poll(moment, Counter(latest.values())))
    return found


def leaders(history: list[Poll]) -> list[str]:
    return [team for team, _ in history[-1].backers.most_common(LEADERS)] if history else []
