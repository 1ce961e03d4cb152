from django.db import transaction

from crowdsurvey.seasons import audit, nfl
from crowdsurvey.seasons.leagues import LEAGUES
from crowdsurvey.seasons.models import Season, Team
from crowdsurvey.seasons.teams import TeamIndex

_COPIED = [
    "league", "outcome_count", "closing", "protocol", "quiz", "consent_text", "ask_demographics",
    "way_in", "invited_only", "completion", "weekly_quota", "fresh_people", "hourly_limit",
    "public_standings",
]  # fmt: skip


@transaction.atomic
def create_season(season: Season, actor: str, *, year: int | None = None) -> Season:
    """Save a new season, with its league's defaults for what is unset and its built-in teams."""
    league = LEAGUES[season.league]
    season.name = season.name or season.slug
    season.time_zone = season.time_zone or league.time_zone
    season.outcome_count = season.outcome_count or league.outcomes
    season.full_clean()
    season.save()
    if season.league == "nfl":
        Team.objects.bulk_create(
            Team(season=season, name=name, aliases=aliases)
            for name, aliases in nfl.teams(year).items()
        )
    audit.log(season, actor, "Created the season.")
    return season


@transaction.atomic
def copy_season(earlier: Season, season: Season, actor: str) -> Season:
    """Save a new season with an earlier one's settings, teams, crowds and staff."""
    for field in _COPIED:
        setattr(season, field, getattr(earlier, field))
    season.time_zone = season.time_zone or earlier.time_zone
    create_season(season, actor)
    known = TeamIndex(season.teams.all())
    for team in earlier.teams.all():
        copy = known.find(team.name) or Team(season=season, name=team.name)
        names = dict.fromkeys([*copy.aliases, team.name, *team.aliases])
        copy.aliases = [name for name in names if name != copy.name]
        copy.save()
    for crowd in earlier.crowds.exclude(slug__in=season.crowds.values("slug")):
        crowd.pk, crowd.season = None, season
        crowd.save()
    for member in earlier.memberships.all():
        season.memberships.create(user=member.user, role=member.role)
    audit.log(season, actor, f"Copied the settings of {earlier}.")
    return season
