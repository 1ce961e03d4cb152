"""How many games people called correctly."""

from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, Q, QuerySet

from crowdsurvey.forecasts.leaderboard import scored_outcome
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Answer, Ballot


@dataclass(frozen=True)
class Place:
    rank: int
    nickname: str
    right: int
    games: int


def tally(season: Season, ballots: QuerySet[Ballot]) -> dict[int, tuple[int, int]]:
    """For each participant id: their right picks, and their scored games, on these ballots."""
    ended: dict[int, list[int]] = {outcome: [] for outcome in season.outcomes}
    for fixture in season.fixtures:
        if (index := scored_outcome(season, fixture)) is not None:
            ended[season.outcomes[index]].append(fixture.pk)
    scored = [pk for fixtures in ended.values() for pk in fixtures]
    right = Q(*(Q(pick=side, fixture__in=games) for side, games in ended.items()), _connector=Q.OR)
    rows = (
        Answer.objects.filter(ballot__in=ballots.filter(exclusion=""))
        .values_list("ballot__participant")
        .annotate(right=Count("pk", filter=right), games=Count("pk", filter=Q(fixture__in=scored)))
    )
    return {person: (correct, games) for person, correct, games in rows if games}


def standings(season: Season) -> list[Place]:
    """Only people who chose a nickname, by their number of right picks."""
    named = season.participants.exclude(nickname="").values_list("pk", "nickname")
    return _standings(season, season.revision, frozenset(named))


@lru_cache(maxsize=8)
def _standings(season: Season, revision: int, named: frozenset[tuple[int, str]]) -> list[Place]:
    ballots = Ballot.objects.filter(participant__in=season.participants.exclude(nickname=""))
    scores = tally(season, ballots)
    rows = [(nickname, *scores.get(pk, (0, 0))) for pk, nickname in named]
    rows.sort(key=lambda row: (-row[1], row[2], row[0].casefold()))
    ranks: dict[int, int] = {}
    return [Place(ranks.setdefault(row[1], place), *row) for place, row in enumerate(rows, start=1)]
