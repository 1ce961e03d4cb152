"""Which week's ballots a staff page shows."""

from django.db.models import Exists, OuterRef

from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.survey.models import Ballot


def choose_week(season: Season, asked: str | None) -> tuple[Week | None, list[Week]]:
    """The week whose id was asked for, or else the latest to have flags; and all with ballots."""
    weeks = list(season.weeks.filter(Exists(Ballot.objects.filter(week=OuterRef("pk")))))
    named = [week for week in weeks if str(week.pk) == asked]
    closed = [week for week in weeks if week.state == "closed"]
    return next(reversed(named or closed or weeks), None), weeks
