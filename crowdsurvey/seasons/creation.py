from django.db import transaction

from crowdsurvey.seasons import audit, nfl
from crowdsurvey.seasons.leagues import LEAGUES
from crowdsurvey.seasons.models import Season, Team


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
