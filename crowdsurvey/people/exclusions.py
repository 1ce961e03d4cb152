from django.db.models import QuerySet

from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Ballot


def set_exclusion(season: Season, ballots: QuerySet[Ballot], reason: str, actor: str) -> int:
    """Leave ballots out of every crowd or, with no reason, put them back. Counts those changed."""
    with changing(season):
        changed = ballots.filter(week__season=season).exclude(exclusion=reason)
        names = list(changed.values_list("participant__pseudonym", "week__name"))
        season.weeks.filter(pk__in=changed.values("week")).update(needs_aggregating=True)
        changed.update(exclusion=reason)
        if names:
            listed = ", ".join(f"{person} (week {week})" for person, week in names)
            what = f"Excluded for “{reason}”" if reason else "Restored"
            audit.log(season, actor, f"{what}: the ballots of {listed}.")
    return len(names)
