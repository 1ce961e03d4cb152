"""The weekly form. It has one address, and each step's reply is the next step."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from crowdsurvey.seasons.models import Season
from crowdsurvey.survey import identity, panel, recruitment
from crowdsurvey.survey.forms import SignInForm
from crowdsurvey.survey.identity import for_anybody
from crowdsurvey.survey.models import new_pseudonym
from crowdsurvey.survey.steps import Steps
from crowdsurvey.survey.visit import Visit


@for_anybody
def form(steps: Steps) -> HttpResponse:
    request, season = steps.request, steps.timetable.season
    if season.recruited and request.GET and "change" not in request.GET:
        contact = recruitment.arrive(season, request.GET.dict())
        return _enter(season, contact.participant.pseudonym) if contact else _way_in(steps)
    known = identity.recognise(request, season)
    # On an open link the pseudonym comes before consent, so a double click cannot make two people.
    visit = Visit(steps, steps.timetable, known or new_pseudonym(), stranger=not known)
    answering = known and request.POST.get("step") == "game"
    if season.way_in != Season.WayIn.LINK and not answering and not visit.participant:
        return _way_in(steps)
    if known and request.method == "POST":
        return visit.submit()
    response = visit.revisit(steps.number("change")) if "change" in request.GET else visit.resume()
    if not known:
        identity.remember(response, season, visit.pseudonym)
    return response


def _way_in(steps: Steps) -> HttpResponse:
    """For somebody unknown, in a season that must know who they are."""
    if steps.timetable.season.recruited:
        return steps.page("no_id")
    if steps.request.POST.get("step") == "email":
        form = SignInForm(steps.request.POST)
        if not form.is_valid():
            steps.refuse_form(form)
        elif steps.admit_newcomer():
            panel.request_link(steps.timetable.season, form.cleaned_data["email"])
            return steps.page("link_sent", email=form.cleaned_data["email"])
    return steps.page("sign_in")


@for_anybody
def sign_in(steps: Steps, token: str) -> HttpResponse:
    season = steps.timetable.season
    pseudonym = panel.link_owner(season, token)
    if pseudonym and season.participants.filter(pseudonym=pseudonym).exists():
        return _enter(season, pseudonym)
    steps.refuse(_("That link has expired. Ask for a new one."), 410)
    return steps.page("sign_in")


def _enter(season: Season, pseudonym: str) -> HttpResponse:
    """Sign the browser in, and take the id or token out of its address bar."""
    response = redirect("form", season.slug)
    identity.remember(response, season, pseudonym)
    return response
