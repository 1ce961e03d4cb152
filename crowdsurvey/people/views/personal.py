"""A participant's own pages."""

from collections.abc import Callable
from functools import wraps

from django.db import IntegrityError, transaction
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from crowdsurvey.people import privacy, reminders
from crowdsurvey.people.forms import MySettingsForm
from crowdsurvey.people.record import Record, record
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey import identity
from crowdsurvey.survey.models import Participant
from crowdsurvey.survey.steps import Steps


def for_participants(
    view: Callable[[Steps, Participant], HttpResponse],
) -> Callable[..., HttpResponse]:
    @identity.for_anybody
    @wraps(view)
    def guarded(steps: Steps) -> HttpResponse:
        season = steps.timetable.season
        pseudonym = identity.recognise(steps.request, season)
        participant = season.participants.filter(pseudonym=pseudonym).first()
        return view(steps, participant) if participant else redirect("form", season.slug)

    return guarded


@for_participants
def my_picks(steps: Steps, participant: Participant) -> HttpResponse:
    timetable = steps.timetable
    whole = record(timetable, participant)
    weeks = [
        (week, Record(lines))
        for week in reversed(timetable.weeks.values())
        if (lines := [line for line in whole.lines if line.fixture.week_id == week.pk])
    ]
    now = timezone.now()
    relaxed = timetable.season.protocol == Season.Protocol.RELAXED
    return steps.page(
        "my_picks",
        whole=whole,
        weeks=weeks,
        latest_scored=next((week for week, part in weeks if part.scored), None),
        rivals=[
            (label, sum(credits), len(credits))
            for label, credits in ((_("The crowd"), whole.crowd), (_("The experts"), whole.experts))
            if credits
        ],
        changeable=[line.fixture for line in whole.lines if relaxed and line.fixture.is_open(now)],
    )


@for_participants
def my_data(steps: Steps, participant: Participant) -> HttpResponse:
    request, season = steps.request, steps.timetable.season
    if "sign_out" in request.POST:
        response = redirect("form", season.slug)
        identity.forget(response, season)
        return response
    form = MySettingsForm(participant, request.POST or None)
    if form.is_valid():
        try:
            with transaction.atomic():
                if "nickname" in form.fields:
                    participant.nickname = form.cleaned_data["nickname"]
                    participant.save(update_fields=["nickname"])
                if "reminders" in form.fields:
                    reminders.set_reminders(participant.contact, form.cleaned_data["reminders"])
            steps.notice = _("Saved.")
        except IntegrityError:
            form.add_error("nickname", _("Somebody already has that nickname."))
    return steps.page("my_data", form=form, participant=participant)


@for_participants
def download(steps: Steps, participant: Participant) -> HttpResponse:
    return JsonResponse(
        privacy.everything_about(participant),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="my-data.json"'},
    )


@for_participants
def erase(steps: Steps, participant: Participant) -> HttpResponse:
    if steps.request.method != "POST":
        return steps.page("erase")
    season = participant.season
    privacy.erase(season, participant, "the participant")
    response = steps.page("erase", erased=True)
    identity.forget(response, season)
    return response
