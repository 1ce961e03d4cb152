from crowdsurvey.background import swept_task
from crowdsurvey.forecasts.refresh import refresh
from crowdsurvey.seasons.models import Season


@swept_task
def refresh_season(season_id: int) -> None:
    if season := Season.objects.filter(pk=season_id).first():
        refresh(season)
