from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from crowdsurvey.seasons import editing
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.forms.fixtures import EditFixtureForm, NewFixtureForm
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.views.pages import delete_page, form_page


@for_admins
def add(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    week = get_object_or_404(season.weeks, pk=pk)
    form = NewFixtureForm(week, request.POST or None, wary=True)
    if form.is_valid():
        editing.add_fixture(season, form, request.user.email)
        messages.success(request, f"Added {form.instance}.")
        return redirect(request.path if "again" in request.POST else week)
    title = f"Add a game to {week}"
    back, again = week.get_absolute_url(), "Save and add another"
    return form_page(request, form, title, back, teams=season.teams.all(), again=again)


@for_admins
def edit(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    fixture = get_object_or_404(season.fixtures, pk=pk)
    form = EditFixtureForm(fixture, request.POST or None, wary=True)
    if form.is_valid():
        editing.edit_fixture(season, form, request.user.email)
        week = form.cleaned_data.get("move_to")
        messages.success(request, f"Moved {fixture} to {week}." if week else f"Saved {fixture}.")
        return redirect(week or fixture.week)
    delete_url = reverse("delete_fixture", args=[season.slug, pk])
    return form_page(
        request, form, str(fixture), fixture.week.get_absolute_url(), delete=delete_url
    )


@for_admins
def delete(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    fixture = get_object_or_404(season.fixtures, pk=pk)
    week_url = fixture.week.get_absolute_url()
    lead = "Its result and any experts' picks go with it."
    return delete_page(request, fixture, lead, back=week_url, then=week_url)
