"""The sweep. It finds its work in the database, so a lost message only delays that work."""

from datetime import timedelta
from typing import Any

from celery import shared_task
from celery.signals import task_failure
from django.utils import timezone

from crowdsurvey.accounts import throttle
from crowdsurvey.analysis import report_queue
from crowdsurvey.analysis.tasks import write_report
from crowdsurvey.archive import exports
from crowdsurvey.archive.tasks import run_export
from crowdsurvey.background import swept_task
from crowdsurvey.exchange import uploads
from crowdsurvey.exchange.tasks import run_upload
from crowdsurvey.feeds.polling import due_feeds
from crowdsurvey.feeds.tasks import poll_feed
from crowdsurvey.forecasts.refresh import stale_seasons
from crowdsurvey.forecasts.tasks import refresh_season
from crowdsurvey.mail import outbox
from crowdsurvey.mail.tasks import send_mail
from crowdsurvey.operations import attention, health
from crowdsurvey.people import reminders
from crowdsurvey.provenance.sealing import unsealed_seasons
from crowdsurvey.provenance.tasks import seal_season
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.schedule import close_due, due_fixtures
from crowdsurvey.survey.contacts import forget_unconsenting


@shared_task
def sweep() -> None:
    for season in Season.objects.filter(pk__in=due_fixtures().values("week__season")):
        close_due(season)
    if health.begin_round():
        running = Week.objects.filter(closes_at__gt=timezone.now() - timedelta(days=30))
        for season_id in set(
            running.filter(season__setting_up=False).values_list("season", flat=True)
        ):
            write_letters.delay(season_id)
        tidy_up.delay()
    for feed_id in due_feeds().values_list("pk", flat=True):
        poll_feed.delay(feed_id)
    for season_id in stale_seasons().values_list("pk", flat=True):
        refresh_season.delay(season_id)
    for season_id in unsealed_seasons().values_list("pk", flat=True):
        seal_season.delay(season_id)
    for export_id in exports.waiting().values_list("pk", flat=True):
        run_export.delay(export_id)
    for report_id in report_queue.waiting().values_list("pk", flat=True):
        write_report.delay(report_id)
    for upload_id in uploads.waiting():
        run_upload.delay(upload_id)
    if outbox.due().exists():
        send_mail.delay()


@swept_task
def write_letters(season_id: int) -> None:
    if season := Season.objects.filter(pk=season_id).first():
        if season.way_in == Season.WayIn.PANEL:
            reminders.queue_due(season)
        attention.alert_admins(season)


@swept_task
def tidy_up() -> None:
    throttle.forget_old()
    outbox.forget_old()
    exports.forget_old()
    report_queue.forget_old()
    forget_unconsenting()


@task_failure.connect
def show_failure(sender: Any, **_: Any) -> None:
    health.note_failure(sender.name)
