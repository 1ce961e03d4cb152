"""A panel's two mails a week: when the week opens, and shortly before it closes."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from crowdsurvey.mail.models import Mail
from crowdsurvey.mail.outbox import compose
from crowdsurvey.people.models import Reminder
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.templatetags.display import moment
from crowdsurvey.seasons.timetable import current_timetable
from crowdsurvey.survey import panel
from crowdsurvey.survey.models import Ballot, Contact

LAST_CALL = timedelta(hours=24)
"""Before the week's first closing; or half way, in a week that is open for under two days."""


def _signer() -> signing.Signer:
    return signing.Signer(salt="unsubscribe", sep=".")


def unsubscriber(token: str) -> str | None:
    """The pseudonym of a genuine link's owner, who may have been erased since."""
    try:
        return _signer().unsign(token)
    except signing.BadSignature:
        return None


@transaction.atomic
def set_reminders(contact: Contact, wanted: bool) -> None:
    Contact.objects.filter(pk=contact.pk).update(wants_reminders=wanted)
    if not wanted:
        theirs = Mail.objects.filter(topic=contact.season.mail_topic, to=contact.email)
        theirs.filter(state=Mail.State.WAITING).exclude(unsubscribe_url="").delete()


def queue_due(season: Season) -> None:
    timetable, now = current_timetable(season.slug), timezone.now()
    for week in timetable.open_weeks(now):
        deadline = timetable.first_closing(week)
        assert week.opens_at
        assert deadline
        last_call = now >= deadline - min(LAST_CALL, (deadline - week.opens_at) / 2)
        if now >= deadline or Reminder.objects.filter(week=week, last_call=last_call).exists():
            continue
        with timezone.override(season.zone):
            mails = list(_mails(season, week, deadline, last_call=last_call))
        with transaction.atomic():
            if Reminder.objects.get_or_create(week_id=week.pk, last_call=last_call)[1]:
                Mail.objects.bulk_create(mails)


def _mails(season: Season, week: Week, deadline: datetime, *, last_call: bool) -> Iterator[Mail]:
    done = Ballot.objects.filter(week=week)
    if last_call:
        done = done.exclude(finished_at=None)
    if season.fresh_people:
        done |= Ballot.objects.filter(week__season=season).exclude(week=week)
    contacts = season.contacts.filter(wants_reminders=True, participant__consented_at__isnull=False)
    contacts = contacts.exclude(email="").exclude(participant__in=done.values("participant"))
    shared = {"season": season, "week": week, "closing": strip_tags(moment(deadline))}
    for email, pseudonym in contacts.values_list("email", "participant__pseudonym"):
        stop = reverse("unsubscribe", args=[season.slug, _signer().sign(pseudonym)])
        context = shared | {
            "last_call": last_call,
            "link": panel.sign_in_link(season, pseudonym),
            "unsubscribe_url": settings.PUBLIC_URL + stop,
        }
        yield compose("reminder", context, to=email, topic=season.mail_topic, expires_at=deadline)
