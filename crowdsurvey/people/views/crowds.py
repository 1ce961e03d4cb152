from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from crowdsurvey.forecasts.models import Plan
from crowdsurvey.people.forms import CrowdForm
from crowdsurvey.people.weeks import choose_week
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey import crowds


@for_members
def crowd_list(request: StaffRequest, season: Season) -> HttpResponse:
    form = CrowdForm(season, request.POST or None)
    if form.is_valid():
        try:
            crowds.add_crowd(season, form.instance, request.user.email)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"Added {form.instance}. Its forecasts follow in seconds.")
            return redirect("crowds", season.slug)
    week, weeks = choose_week(season, request.GET.get("week"))
    sizes, ballots = crowds.sizes(season, week)
    context = {
        "season": season,
        "form": form,
        "week": week,
        "weeks": weeks,
        "sizes": sizes,
        "ballots": ballots,
        "standard": crowds.STANDARD,
        "most": crowds.MOST_CROWDS,
        "planned": Plan.objects.filter(season=season).values_list("crowd", flat=True).first(),
    }
    return render(request, "people/crowds.html", context)


@for_members
@require_POST
def delete(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    crowd = get_object_or_404(season.crowds.exclude(slug__in=crowds.STANDARD), pk=pk)
    try:
        crowds.delete_crowd(season, crowd, request.user.email)
    except ValidationError as error:
        messages.error(request, error.message)
    else:
        messages.success(request, f"Deleted {crowd}.")
    return redirect("crowds", season.slug)
