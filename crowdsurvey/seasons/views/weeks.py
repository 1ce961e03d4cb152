from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from crowdsurvey.seasons import editing
from crowdsurvey.seasons.access import StaffRequest, for_admins, for_members
from crowdsurvey.seasons.forms.results import ResultForm
from crowdsurvey.seasons.forms.seasons import WeekForm
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.schedule import game_counts
from crowdsurvey.seasons.views.pages import delete_page, form_page


@for_members
def week_list(request: StaffRequest, season: Season) -> HttpResponse:
    weeks = season.weeks.annotate(**game_counts("fixtures")).order_by("position")
    return render(request, "seasons/weeks.html", {"season": season, "weeks": weeks})


@for_members
def results(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    if request.method == "POST" and not request.is_admin:
        raise PermissionDenied
    week = get_object_or_404(season.weeks, pk=pk)
    fixtures = week.fixtures.select_related("home", "away", "winner")
    forms = [ResultForm(request.POST or None, fixture) for fixture in fixtures]
    if request.method == "POST":
        changed = [form for form in forms if form.is_bound and form.has_changed()]
        if all([form.is_valid() for form in changed]):  # noqa: C419 (show every fault)
            editing.save_results(season, changed, request.user.email)
            # Read back, so that a slip of the finger is seen at once.
            saved = "; ".join(f"{form.fixture}, {form.fixture.result}" for form in changed)
            messages.success(request, f"Saved: {saved}." if saved else "Nothing was changed.")
            return redirect(week)
        messages.error(request, "Nothing was saved. Correct the games marked below.")
    context = {"season": season, "week": week, "forms": forms, "now": timezone.now()}
    return render(request, "seasons/week.html", context)


@for_admins
def edit(request: StaffRequest, season: Season, pk: int | None = None) -> HttpResponse:
    week = get_object_or_404(season.weeks, pk=pk) if pk else Week(season=season)
    title = f"Edit {week}" if pk else "Add a week"
    form = WeekForm(request.POST or None, instance=week)
    if form.is_valid():
        editing.save_form(season, form, request.user.email)
        if not pk:
            return redirect("new_fixture", season.slug, week.pk)
        messages.success(request, f"Saved {week}.")
        return redirect(week)
    return form_page(
        request,
        form,
        title,
        back=week.get_absolute_url() if pk else reverse("weeks", args=[season.slug]),
        lead=f"Times are in {season.time_zone}.",
        delete=pk and reverse("delete_week", args=[season.slug, pk]),
    )


@for_admins
def delete(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    week = get_object_or_404(season.weeks, pk=pk)
    lead = "Its games and their forecasts go with it."
    return delete_page(
        request, week, lead, back=week.get_absolute_url(), then=reverse("weeks", args=[season.slug])
    )
