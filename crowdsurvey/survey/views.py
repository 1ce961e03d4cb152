"""The weekly form. It has one address, and each step's reply is the next step."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.timetable import current_timetable
from crowdsurvey.survey import identity
from crowdsurvey.survey.models import new_pseudonym
from crowdsurvey.survey.steps import Steps
from crowdsurvey.survey.visit import Visit


@require_http_methods(["GET", "HEAD", "POST"])
def form(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        timetable = current_timetable(slug)
    except Season.DoesNotExist:
        raise Http404 from None
    season = timetable.season
    known = identity.recognise(request, season)
    # The pseudonym is given before consent, so that a double click cannot make two people.
    visit = Visit(Steps(request, timetable), timetable, known or new_pseudonym())
    with timezone.override(season.zone):
        response = visit.submit() if known and request.method == "POST" else visit.resume()
    if not known:
        identity.remember(response, season, visit.pseudonym)
    response["Cache-Control"] = "no-store"
    return response
