from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from crowdsurvey.forecasts import plans
from crowdsurvey.provenance import chain
from crowdsurvey.provenance.account import account
from crowdsurvey.provenance.forms import PlanForm
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season


@for_members
def plan(request: StaffRequest, season: Season) -> HttpResponse:
    form = PlanForm(season, request.POST or None)
    if form.is_valid():
        try:
            plans.freeze(season, form.instance, request.user.email)
            return redirect("plan", season.slug)
        except ValidationError as error:
            form.add_error(None, error)
    context = {
        "season": season,
        "form": form if form.errors or plans.can_freeze(season) else None,
        "registered": plans.registration(season),
    }
    return render(request, "provenance/plan.html", context)


@for_members
def seals(request: StaffRequest, season: Season) -> HttpResponse:
    listed = season.seals.defer("added", "removed").reverse()
    if "revisions" in request.GET:
        listed = listed.exclude(cause="")
    page = Paginator(listed, 50).get_page(request.GET.get("page"))
    games = season.fixtures.filter(code__in=[seal.subject for seal in page])
    by_code = {game.code: game for game in games.select_related("week", "home", "away")}
    shown = account(season)
    context = {
        "season": season,
        "head": chain.head(season),
        "account": shown,
        "revisions": shown.revisions.most_common(),
        "page": page,
        "rows": [(seal, by_code.get(seal.subject)) for seal in page],
    }
    return render(request, "provenance/seals.html", context)
