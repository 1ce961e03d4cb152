from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from crowdsurvey.people import deadlines, reminders
from crowdsurvey.people.standings import standings as all_standings
from crowdsurvey.survey.identity import for_anybody, recognise
from crowdsurvey.survey.steps import Steps


# Mail programs post here for one-click unsubscribing (RFC 8058); the token is the proof.
@csrf_exempt
@for_anybody
def unsubscribe(steps: Steps, token: str) -> HttpResponse:
    pseudonym = reminders.unsubscriber(token)
    if pseudonym is None:
        raise Http404
    contact = steps.timetable.season.contacts.filter(participant__pseudonym=pseudonym).first()
    # A GET only asks, because mail scanners follow links.
    confirmed = steps.request.method == "POST"
    if contact and confirmed:
        reminders.set_reminders(contact, False)
    return steps.page("unsubscribe", done=confirmed, erased=contact is None)


@for_anybody
def standings(steps: Steps) -> HttpResponse:
    season = steps.timetable.season
    if not season.public_standings:
        raise Http404
    me = season.participants.filter(pseudonym=recognise(steps.request, season)).first()
    page = Paginator(all_standings(season), 100).get_page(steps.request.GET.get("page"))
    return steps.page("standings", page=page, me=me, known=bool(me))


@for_anybody
def calendar(steps: Steps) -> HttpResponse:
    return HttpResponse(deadlines.calendar(steps.timetable), "text/calendar; charset=utf-8")
