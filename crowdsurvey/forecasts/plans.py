"""Pre-registration: the one analysis that a season committed to before its first game."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import Breakdown, Forecaster, Plan
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.crowds import EVERYONE, EXTREMELY
from crowdsurvey.survey.models import Ballot


@dataclass(frozen=True)
class Registration:
    plan: Plan
    departures: list[str]
    """What has happened that the plan did not foresee. Any makes its result exploratory."""

    @property
    def method(self) -> str:
        return METHODS[self.plan.method].name

    @property
    def rival(self) -> str:
        return METHODS[self.plan.rival].name

    def covers(self, forecaster: Forecaster) -> bool:
        """Whether this forecaster's whole-season score is the planned result."""
        planned = (self.plan.method, self.plan.crowd_id)
        return not self.departures and (forecaster.method, forecaster.crowd_id) == planned

    def is_rival(self, forecaster: Forecaster) -> bool:
        on_its_crowd = forecaster.crowd_id in (None, self.plan.crowd_id)
        return on_its_crowd and forecaster.method == self.plan.rival


def registration(season: Season) -> Registration | None:
    plan = Plan.objects.filter(season=season).select_related("crowd").first()
    if plan is None:
        return None
    ballots = Ballot.objects.filter(week__season=season)
    departures = []
    if excluded := ballots.exclude(exclusion="").count():
        departures.append(f"Ballots excluded by hand: {excluded:,}.")
    if ballots.filter(imported=True).exists():
        departures.append("Some answers were imported, not given on the form.")
    return Registration(plan, departures)


def usual_crowd(season: Season, weeks: Iterable[Week]) -> str:
    """The plan's crowd, else the paper's, else everyone: the first with answers in these weeks."""
    planned = Plan.objects.filter(season=season).values_list("crowd__slug", flat=True)
    breakdowns = Breakdown.objects.filter(fixture__week__in=weeks)
    answered = set(breakdowns.values_list("crowd__slug", flat=True).distinct())
    return next((slug for slug in [*planned, EXTREMELY] if slug in answered), EVERYONE)


def can_freeze(season: Season) -> bool:
    closed = season.fixtures.filter(closed=True)
    return not closed.exists() and not Plan.objects.filter(season=season).exists()


def freeze(season: Season, plan: Plan, actor: str) -> None:
    with changing(season):
        if not can_freeze(season):
            raise ValidationError("A plan can be frozen only once, before the first game closes.")
        plan.season = season
        plan.save()
        audit.log(season, actor, f"Froze the plan: {plan}.")
