"""The sweep. It finds its work in the database, so a lost message only delays that work."""

from celery import shared_task

from crowdsurvey.exchange import uploads
from crowdsurvey.exchange.tasks import run_upload
from crowdsurvey.forecasts.refresh import stale_seasons
from crowdsurvey.forecasts.tasks import refresh_season
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import close_due, due_fixtures


@shared_task
def sweep() -> None:
    for season in Season.objects.filter(pk__in=due_fixtures().values("week__season")):
        close_due(season)
    for season_id in stale_seasons().values_list("pk", flat=True):
        refresh_season.delay(season_id)
    for upload_id in uploads.waiting():
        run_upload.delay(upload_id)
