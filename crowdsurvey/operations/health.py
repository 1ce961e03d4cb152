"""Whether the worker, the feeds and mail are doing their jobs."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import Count, Q
from django.utils import timezone

from crowdsurvey.feeds.models import confirmed_feeds
from crowdsurvey.mail.models import Mail
from crowdsurvey.operations.models import Pulse
from crowdsurvey.seasons.models import Season

ROUND = timedelta(seconds=20)
"""How often the sweep leaves its pulse, and does the chores that need not be done sooner."""
SILENCE = 3 * ROUND
RECENT = timedelta(minutes=5)


@dataclass(frozen=True)
class Service:
    name: str
    working: bool | None
    """None if it is not in use."""
    detail: str


def begin_round() -> bool:
    """Leave the pulse if one is due. Of several workers, only one is told that it was."""
    now = timezone.now()
    pulse, first = Pulse.objects.get_or_create(name=Pulse.SWEEP, defaults={"at": now})
    due = abs(now - pulse.at) >= ROUND
    return first or (due and bool(Pulse.objects.filter(pk=pulse.pk, at=pulse.at).update(at=now)))


def note_failure(task: str) -> None:
    Pulse.objects.update_or_create(name=task, defaults={"at": timezone.now()})


def worker() -> Service:
    now = timezone.now()
    pulses = dict(Pulse.objects.values_list("name", "at"))
    last = pulses.pop(Pulse.SWEEP, None)
    if last is None or now - last > SILENCE:
        seen = f"Last seen {naturaltime(last)}." if last else "Not seen yet."
        return Service(
            "Worker", False, f"{seen} Deadlines still hold, but nothing is counted or sent."
        )
    if failed := [name.rpartition(".")[2] for name, at in pulses.items() if now - at < RECENT]:
        return Service("Worker", False, f"Failing: {', '.join(failed)}. See the server's log.")
    return Service("Worker", True, f"Last seen {naturaltime(last)}.")


def feed(season: Season) -> Service:
    feeds = confirmed_feeds().filter(season=season).order_by("read_at")
    if not feeds:
        return Service("Feed", None, "None. Results are typed in or uploaded.")
    broken = any(each.error for each in feeds)
    return Service("Feed", not broken, f"Last read {naturaltime(feeds[0].read_at)}.")


def mail(season: Season) -> Service:
    if not settings.MAIL_IS_SET_UP:
        needed = season.way_in == Season.WayIn.PANEL
        detail = "Until EMAIL_URL is set, mail only lands in the server's outbox folder."
        return Service("Mail", False if needed else None, detail)
    theirs = Mail.objects.filter(topic=season.mail_topic)
    waiting = Q(state=Mail.State.WAITING, expires_at__gt=timezone.now())
    counts = theirs.aggregate(
        all=Count("pk"),
        sent=Count("pk", filter=Q(state="sent")),
        waiting=Count("pk", filter=waiting),
    )
    lost = counts["all"] - counts["sent"] - counts["waiting"]
    detail = f"Lately {counts['sent']:,} sent, {counts['waiting']:,} waiting, {lost:,} not sent."
    stuck = theirs.filter(waiting).exclude(error="").first()
    return Service("Mail", not stuck, f"{detail} {stuck.error}" if stuck else detail)
