from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from crowdsurvey.people.forms import CrowdForm
from crowdsurvey.seasons import editing
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.crowds import STANDARD, add_crowd


@for_members
def crowd_list(request: StaffRequest, season: Season) -> HttpResponse:
    form = CrowdForm(season, request.POST or None)
    if form.is_valid():
        add_crowd(season, form.instance, request.user.email)
        return redirect("crowds", season.slug)
    return render(
        request, "people/crowds.html", {"season": season, "form": form, "standard": STANDARD}
    )


@for_members
@require_POST
def delete(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    crowd = get_object_or_404(season.crowds.exclude(slug__in=STANDARD), pk=pk)
    editing.delete(season, crowd, request.user.email)
    return redirect("crowds", season.slug)
