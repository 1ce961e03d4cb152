"""What a season holds now, as seals record it. docs/preregistration.md is the contract."""

from collections import defaultdict
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from django.db.models import QuerySet
from django.forms import model_to_dict

from crowdsurvey.forecasts.models import PROBABILITY_FIELDS, Forecast, Plan
from crowdsurvey.provenance.models import Seal
from crowdsurvey.seasons.models import Fixture, Season
from crowdsurvey.survey.models import Ballot

Kind = Seal.Kind
State = dict[str, Any]


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def small_states(season: Season, now: datetime) -> dict[tuple[str, str], State]:
    """By kind and subject, everything due for sealing at `now` except the answers."""
    states: dict[tuple[str, str], State] = {}
    if plan := Plan.objects.filter(season=season).first():
        rule = model_to_dict(plan.crowd, exclude=["id", "season", "name"])
        states[Kind.PLAN, ""] = {
            **model_to_dict(plan, ["method", "rival", "notes"]),
            "crowd": {
                name: value for name, value in rule.items() if value not in (None, "", False)
            },
            "frozen_at": stamp(plan.frozen_at),
        }
    forecasts = _forecasts(season)
    for fixture in closed_fixtures(season, now).select_related("week", "home", "away", "winner"):
        states[Kind.GAME, fixture.code] = {
            "week": fixture.week.name,
            "home": fixture.home.name,
            "away": fixture.away.name,
            "kickoff": stamp(fixture.kickoff),
            "closed_at": fixture.closes_at and stamp(fixture.closes_at),
        }
        if fixture.kickoff <= now:
            states[Kind.FORECASTS, fixture.code] = forecasts[fixture.pk]
        if fixture.status != Fixture.Status.SCHEDULED:
            states[Kind.RESULT, fixture.code] = {"result": fixture.result}
    excluded = Ballot.objects.filter(
        week__season=season, week__in=closed_fixtures(season, now).values("week")
    )
    rows = excluded.exclude(exclusion="").values_list("participant__salt", "week__name")
    if rows:
        states[Kind.EXCLUSIONS, ""] = {
            sha256("|".join(row).encode()).hexdigest(): True for row in rows
        }
    return states


def closed_fixtures(season: Season, now: datetime) -> QuerySet[Fixture]:
    return season.fixtures.filter(closed=True, closes_at__lte=now)


def _forecasts(season: Season) -> dict[int, State]:
    rows = Forecast.objects.filter(forecaster__season=season).values_list(
        "fixture", "forecaster__method", "forecaster__crowd__slug", *PROBABILITY_FIELDS
    )
    found: dict[int, State] = defaultdict(dict)
    for fixture, method, crowd, *probabilities in rows:
        found[fixture][f"{method}/{crowd or ''}"] = [round(p, 9) for p in probabilities]
    return found
