"""Who may start a ballot in a week."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext

from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.survey.models import Ballot, Participant

PLACE_HELD = timedelta(hours=1)
"""An unfinished ballot gives up its place in the quota after this, though it can still finish."""


def refusal(season: Season, week: Week, participant: Participant | None) -> str:
    """Why this person cannot take part in the week, in words for them; empty if they can."""
    if season.fresh_people and participant and participant.ballots.exclude(week=week).exists():
        return gettext("This study asks different people each week, and you have already helped.")
    if season.weekly_quota is not None:
        holding = Q(finished_at__isnull=False) | Q(started_at__gt=timezone.now() - PLACE_HELD)
        taken = Ballot.objects.filter(holding, week=week, imported=False, exclusion="")
        if taken.exclude(participant=participant).count() >= season.weekly_quota:
            return gettext("All the places for this week have been taken.")
    return ""
