"""Which ballots a crowd is made of."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet, RestrictedError

from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Ballot, Crowd, Knowledge

EXTREMELY = "extremely"
EVERYONE = "all"
STANDARD = (EXTREMELY, EVERYONE)
MOST_CROWDS = 12
"""Each adds four lines to the leaderboard, and four more chances for one to win by luck."""


def add_standard_crowds(instance: Season, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:
        instance.crowds.create(
            slug=EXTREMELY, name="Extremely knowledgeable", min_knowledge=Knowledge.EXTREMELY
        )
        instance.crowds.create(slug=EVERYONE, name="Everyone")


def add_crowd(season: Season, crowd: Crowd, actor: str) -> None:
    with changing(season):
        others = list(season.crowds.all())
        if len(others) >= MOST_CROWDS:
            raise ValidationError(f"A season can have {MOST_CROWDS} crowds. Delete one first.")
        for other in others:
            if other.slug == crowd.slug or other.name == crowd.name:
                raise ValidationError("The season already has a crowd of that name.")
            if other.rule == crowd.rule:
                raise ValidationError(f"The crowd “{other}” already has that rule.")
        crowd.save()
        season.weeks.update(needs_aggregating=True)
        audit.log(season, actor, f"Added the crowd {crowd}: {crowd.rule}")


def delete_crowd(season: Season, crowd: Crowd, actor: str) -> None:
    try:
        with changing(season):
            crowd.delete()
            audit.log(season, actor, f"Deleted the crowd {crowd}.")
    except RestrictedError:
        message = f"The frozen plan names the crowd “{crowd}”, so it cannot be deleted."
        raise ValidationError(message) from None


def candidates(crowd: Crowd, week: Week) -> QuerySet[Ballot]:
    """The week's ballots that fit the rule, but for flags, which are judged game by game."""
    return Ballot.objects.filter(_fits(crowd), week=week)


def sizes(season: Season, week: Week | None) -> tuple[dict[Crowd, int], int]:
    """How many of a week's ballots belong to each crowd, and how many it has in all."""
    crowds = {f"crowd{crowd.pk}": crowd for crowd in season.crowds.all()}
    counts = {key: Count("pk", filter=belongs(crowd)) for key, crowd in crowds.items()}
    found = Ballot.objects.filter(week=week).aggregate(total=Count("pk"), **counts)
    return {crowd: found[key] for key, crowd in crowds.items()}, found["total"]


def belongs(crowd: Crowd, via: str = "") -> Q:
    """The whole rule, by present flags, as a condition on ballots or on what leads to one."""
    refused = {"speeder": crowd.without_speeders, "straight_liner": crowd.without_straight_liners}
    return _fits(crowd, via) & Q(
        **{via + flag: False for flag, chosen in refused.items() if chosen}
    )


def _fits(crowd: Crowd, via: str = "") -> Q:
    """Somebody who was not asked something, or did not say, fits no rule about it."""
    conditions = {
        "exclusion": "",
        "knowledge__gte": crowd.min_knowledge,
        "knowledge__lte": crowd.max_knowledge,
        "quiz_score__gte": crowd.min_quiz_score,
        "participant__age_range__in": crowd.age_ranges or None,
        "participant__gender": crowd.gender or None,
    }
    return Q(**{via + key: value for key, value in conditions.items() if value is not None})
