"""Which ballots a crowd is made of."""

from typing import Any

from django.db.models import QuerySet

from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.survey.models import Ballot, Crowd, Knowledge

EXTREMELY = "extremely"
EVERYONE = "all"


def add_standard_crowds(instance: Season, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw:
        instance.crowds.create(
            slug=EXTREMELY, name="Extremely knowledgeable", min_knowledge=Knowledge.EXTREMELY
        )
        instance.crowds.create(slug=EVERYONE, name="Everyone")


def members(crowd: Crowd, week: Week) -> QuerySet[Ballot]:
    ballots = Ballot.objects.filter(week=week)
    if crowd.min_knowledge:
        ballots = ballots.filter(knowledge__gte=crowd.min_knowledge)
    return ballots
