"""A returning panel: people sign in by a link in a mail, and have no password."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from crowdsurvey.accounts import throttle
from crowdsurvey.mail.outbox import compose
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.contacts import enrol
from crowdsurvey.survey.models import Contact

LINK_LIFE = timedelta(days=14)
"""A link can be used again until then, because mail scanners open it before its owner does."""


def _signer(season: Season) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"sign-in {season.pk}", sep=".")


def sign_in_link(season: Season, pseudonym: str) -> str:
    token = _signer(season).sign(pseudonym)
    return settings.PUBLIC_URL + reverse("sign_in", args=[season.slug, token])


def link_owner(season: Season, token: str) -> str | None:
    try:
        return _signer(season).unsign(token, max_age=LINK_LIFE)
    except signing.BadSignature:
        return None


def named_in(token: str) -> str:
    """The pseudonym that a link claims to be for. It proves nothing."""
    return token.partition(".")[0]


def _mail_link(season: Season, contact: Contact, *, invited: bool) -> None:
    link = sign_in_link(season, contact.participant.pseudonym)
    context = {"season": season, "link": link, "invited": invited}
    end = timezone.now() + timedelta(days=7 if invited else 1)
    compose("sign_in", context, to=contact.email, topic=season.mail_topic, expires_at=end).save()


@transaction.atomic
def request_link(season: Season, email: str) -> None:
    """Say nothing of the outcome, so that the page does not reveal who is on the panel."""
    email = email.lower()
    if season.invited_only and not season.contacts.filter(email=email).exists():
        return
    if throttle.allow(f"link {season.pk} {email}", 3):
        _mail_link(season, enrol(season, email=email), invited=False)


def invite(season: Season, emails: Iterable[str], actor: str) -> int:
    """Invite those who are not on the panel yet, and count them."""
    known = set(season.contacts.values_list("email", flat=True))
    new = sorted({email.lower() for email in emails} - known)
    for email in new:
        with transaction.atomic():
            _mail_link(season, enrol(season, email=email, invited=True), invited=True)
    if new:
        audit.log(season, actor, f"Invited {len(new)} to the panel.")
    return len(new)
