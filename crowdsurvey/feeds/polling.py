"""Starting a feed, and reading it on a schedule. A reading is an import: all or nothing."""

import io
import logging
from datetime import timedelta
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from crowdsurvey.exchange import uploads
from crowdsurvey.exchange.imports import run_import
from crowdsurvey.exchange.jobs import Job, Options
from crowdsurvey.exchange.refusals import Refusal
from crowdsurvey.exchange.turns import import_turn
from crowdsurvey.feeds.download import download
from crowdsurvey.feeds.models import Feed, confirmed_feeds
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Fixture, Season

logger = logging.getLogger(__name__)

INTERVAL = timedelta(minutes=15)
TURN = timedelta(minutes=1)
"""Longer than a download may take. If its worker dies, a reading is tried again after this."""
LONGEST_PAUSE = timedelta(hours=4)
AFTER_LAST_GAME = timedelta(days=45)
"""Then a feed rests, so that an address reused for the next season adds nothing to this one."""


def _file_name(url: str) -> str:
    parts = urlsplit(url)
    return (PurePosixPath(parts.path).name or str(parts.hostname))[-200:]


def propose(season: Season, url: str, actor: str) -> Feed:
    """Fetch the file for a preview. The feed starts when that preview is confirmed."""
    upload = uploads.receive(season, "fixtures", io.BytesIO(download(url)), _file_name(url), actor)
    season.feeds.filter(url=url).exclude(pk__in=confirmed_feeds()).delete()
    feed = season.feeds.create(url=url, first_reading=upload, due_at=timezone.now() + INTERVAL)
    audit.log(season, actor, f"Previewed {feed}.")
    return feed


def due_feeds() -> QuerySet[Feed]:
    now = timezone.now()
    recent = Fixture.objects.filter(
        week__season=OuterRef("season"), kickoff__gt=now - AFTER_LAST_GAME
    )
    return confirmed_feeds().filter(Exists(recent), due_at__lte=now)


def poll_if_due(feed_id: int) -> None:
    # Taking the turn first keeps a second worker away.
    if due_feeds().filter(pk=feed_id).update(due_at=timezone.now() + TURN):
        poll(Feed.objects.get(pk=feed_id))


def poll(feed: Feed) -> None:
    season, row = feed.season, Feed.objects.filter(pk=feed.pk)
    options = Options(**feed.first_reading.options)
    try:
        file = io.BytesIO(download(feed.url))
        with import_turn(season.slug, wait=True):
            summary = run_import(
                "fixtures", Job(season, file, _file_name(feed.url), str(feed), options)
            )
    except Exception as error:
        if not isinstance(error, Refusal):
            logger.exception("Feed %s failed", feed.pk)
        cause = str(error) if isinstance(error, Refusal) else "It failed. See the server's log."
        pause = min(LONGEST_PAUSE, INTERVAL * 2 ** min(feed.failures, 10))
        row.update(failures=feed.failures + 1, error=cause, due_at=timezone.now() + pause)
    else:
        now = timezone.now()
        row.update(
            failures=0, error="", notes=summary.notes[:20], read_at=now, due_at=now + INTERVAL
        )
