from crowdsurvey.background import swept_task
from crowdsurvey.provenance import sealing


@swept_task
def seal_season(season_id: int) -> None:
    if season := sealing.unsealed_seasons().filter(pk=season_id).first():
        sealing.seal(season)
