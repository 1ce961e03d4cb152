"""Participants who are known by an e-mail address or by a recruitment site's id."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Contact, Participant

WAIT_FOR_CONSENT = timedelta(days=14)


def enrol(season: Season, *, email: str = "", outside_id: str = "", **details: object) -> Contact:
    """The one participant with this address or id, made if they are new."""
    details["last_seen_at"] = timezone.now()
    # Django calls the function among these only if it has to create the contact.
    new: dict[str, Any] = {**details, "participant": season.participants.create}
    contact, _ = season.contacts.update_or_create(
        email=email.lower(),
        outside_id=outside_id,
        defaults=details,
        create_defaults=new,
    )
    return contact


def forget_unconsenting() -> None:
    """Somebody who arrived but never consented leaves no trace, unless an admin invited them."""
    Participant.objects.filter(
        consented_at=None,
        contact__invited=False,
        contact__last_seen_at__lt=timezone.now() - WAIT_FOR_CONSENT,
    ).delete()
