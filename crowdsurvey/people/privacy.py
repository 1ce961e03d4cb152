"""A participant's right to their data, and to be rid of it."""

from typing import Any

from django.db.models import Value
from django.db.models.functions import Replace
from django.forms import model_to_dict

from crowdsurvey.mail.models import Mail
from crowdsurvey.provenance.sealing import note_erasure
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
        "api_tokens": list(participant.tokens.values_list("name", flat=True)),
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
    """Delete the person and all that names or quotes them. Forecasts are then made again."""
    with changing(season):
        season.weeks.filter(ballots__participant=participant).update(needs_aggregating=True)
        address = Contact.objects.filter(participant=participant).values("email")
        Mail.objects.filter(topic=season.mail_topic, to__in=address).delete()
        # The sweep deletes their bytes, which in this transaction would hold up the form.
        season.exports.update(state="failed", progress="Withdrawn, as a participant was erased.")
        season.changes.filter(text__contains=participant.pseudonym).update(
            text=Replace("text", Value(participant.pseudonym), Value("an erased participant"))
        )
        note_erasure(participant)
        participant.delete()
        audit.log(season, actor, "Erased a participant and all their answers.")
