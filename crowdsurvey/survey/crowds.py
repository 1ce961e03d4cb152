"""Which ballots a crowd is made of."""

from typing import Any

from django.db.models import QuerySet

from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Ballot, Crowd, Knowledge

EXTREMELY = "extremely"
EVERYONE = "all"
STANDARD = (EXTREMELY, EVERYONE)


def add_standard_crowds(instance: Season, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:
        instance.crowds.create(
            slug=EXTREMELY, name="Extremely knowledgeable", min_knowledge=Knowledge.EXTREMELY
        )
        instance.crowds.create(slug=EVERYONE, name="Everyone")


def add_crowd(season: Season, crowd: Crowd, actor: str) -> None:
    with changing(season):
        crowd.save()
        season.weeks.update(needs_aggregating=True)
        audit.log(season, actor, f"Added the crowd {crowd}: {crowd.rule}")


def members(crowd: Crowd, week: Week) -> QuerySet[Ballot]:
    ballots = Ballot.objects.filter(week=week, exclusion="")
    if crowd.min_knowledge:
        ballots = ballots.filter(knowledge__gte=crowd.min_knowledge)
    if crowd.min_quiz_score is not None:
        ballots = ballots.filter(quiz_score__gte=crowd.min_quiz_score)
    return ballots
