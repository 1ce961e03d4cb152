"""A participant's right to their data, and to be rid of it."""

from typing import Any

from django.forms import model_to_dict

from crowdsurvey.mail.models import Mail
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.survey.models import Contact, Participant

_LINKS = ["id", "season", "participant", "week", "ballot", "fixture", "staged_by", "order"]


def everything_about(participant: Participant) -> dict[str, Any]:
    """Every stored field, so that one added later is not forgotten here."""
    contact = Contact.objects.filter(participant=participant).first()
    related = ["week", "answers__fixture__home", "answers__fixture__away"]
    return {
        "study": participant.season.name,
        **model_to_dict(participant, exclude=_LINKS),
        "contact": contact and model_to_dict(contact, exclude=_LINKS),
        "ballots": [
            {
                "week": ballot.week.key,
                **model_to_dict(ballot, exclude=_LINKS),
                "answers": [
                    model_to_dict(answer, exclude=_LINKS)
                    | {"game": str(answer.fixture), "pick": answer.fixture.side(answer.pick)}
                    for answer in ballot.answers.all()
                ],
            }
            for ballot in participant.ballots.prefetch_related(*related)
        ],
    }


def erase(season: Season, participant: Participant, actor: str) -> None:
    """Delete the person, their answers and their mail. Forecasts are then made without them."""
    with changing(season):
        season.weeks.filter(ballots__participant=participant).update(needs_aggregating=True)
        address = Contact.objects.filter(participant=participant).values("email")
        Mail.objects.filter(topic=season.mail_topic, to__in=address).delete()
        participant.delete()
        audit.log(season, actor, "Erased a participant and all their answers.")
