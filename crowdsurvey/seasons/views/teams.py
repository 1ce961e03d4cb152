from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from crowdsurvey.seasons import editing
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.forms.teams import MergeForm, TeamForm
from crowdsurvey.seasons.merging import merge_teams
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.views.pages import form_page


@for_admins
def team_list(request: StaffRequest, season: Season) -> HttpResponse:
    return render(request, "seasons/teams.html", {"season": season})


@for_admins
def edit(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    team = get_object_or_404(season.teams, pk=pk)
    back, title = reverse("teams", args=[season.slug]), team.name
    form = TeamForm(request.POST or None, instance=team)
    if form.is_valid():
        editing.save_form(season, form, request.user.email)
        messages.success(request, f"Saved {team}.")
        return redirect(back)
    return form_page(request, form, title, back)


@for_admins
def merge(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    team = get_object_or_404(season.teams, pk=pk)
    back = reverse("teams", args=[season.slug])
    form = MergeForm(team, request.POST or None)
    if form.is_valid():
        try:
            merge_teams(season, team, form.cleaned_data["into"], request.user.email)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"{team} is now a name for {form.cleaned_data['into']}.")
            return redirect(back)
    lead = "Its games and names pass to the other team. This cannot be undone."
    return form_page(request, form, f"Merge {team}", back, lead=lead, action="Merge")
