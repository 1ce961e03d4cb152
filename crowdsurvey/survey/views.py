"""The weekly form. It has one address, and each step's reply is the next step."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from crowdsurvey.seasons.models import Season
from crowdsurvey.survey import identity, panel, recruitment
from crowdsurvey.survey.forms import SignInForm
from crowdsurvey.survey.identity import for_anybody
from crowdsurvey.survey.models import new_pseudonym
from crowdsurvey.survey.steps import Steps
from crowdsurvey.survey.visit import Visit

_ENTERED = "entered"
"""In the address that follows the setting of a cookie, so that a refused cookie is noticed."""


@for_anybody
def form(steps: Steps) -> HttpResponse:
    request, season = steps.request, steps.timetable.season
    if season.recruited and request.GET and request.GET.keys().isdisjoint(["change", _ENTERED]):
        contact = recruitment.arrive(season, request.GET.dict())
        return _enter(season, contact.participant.pseudonym) if contact else _way_in(steps)
    step = request.POST.get("step")
    if step == "email" and season.way_in == Season.WayIn.PANEL:
        return _request_link(steps)
    known = identity.recognise(request, season)
    if not known and (step or _ENTERED in request.GET):
        _explain_missing_cookie(steps)
    # On an open link the pseudonym comes before consent, so a double click cannot make two people.
    visit = Visit(steps, steps.timetable, known or new_pseudonym(), stranger=not known)
    answering = known and step == "game"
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
    return steps.page("no_id" if steps.timetable.season.recruited else "sign_in")


def _explain_missing_cookie(steps: Steps) -> None:
    lost = _("That was not saved.") if steps.request.POST else ""
    advice = _(
        "This browser did not keep the cookie by which we know you. Allow cookies for this site,"
        " or use another browser, and open your link again."
    )
    steps.refuse(f"{lost} {advice}", 403)


def _request_link(steps: Steps) -> HttpResponse:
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
    signed_in = identity.recognise(steps.request, season) == panel.named_in(token)
    if signed_in or season.way_in != Season.WayIn.PANEL:
        return redirect("form", season.slug)
    steps.refuse(_("That link has expired, or is incomplete. Ask for a new one."), 410)
    return steps.page("sign_in")


def _enter(season: Season, pseudonym: str) -> HttpResponse:
    """Sign the browser in, and take the id or token out of its address bar."""
    response = redirect(reverse("form", args=[season.slug], query={_ENTERED: 1}))
    identity.remember(response, season, pseudonym)
    return response
