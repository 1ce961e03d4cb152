from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from crowdsurvey.seasons.access import (
    StaffRequest,
    for_admins,
    may_create_seasons,
    seasons_of,
    seasons_run_by,
)
from crowdsurvey.seasons.creation import copy_season, create_season
from crowdsurvey.seasons.forms.seasons import NewSeasonForm
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import game_counts
from crowdsurvey.seasons.views.pages import form_page


@login_required
def season_list(request: StaffRequest) -> HttpResponse:
    seasons = seasons_of(request.user).annotate(**game_counts("weeks__fixtures"))
    context = {
        "seasons": seasons.order_by("-created_at"),
        "may_create": may_create_seasons(request.user),
    }
    return render(request, "seasons/list.html", context)


@login_required
def new_season(request: StaffRequest) -> HttpResponse:
    if not may_create_seasons(request.user):
        raise PermissionDenied
    form = NewSeasonForm(request.POST or None, seasons_run_by(request.user))
    if form.is_valid():
        season, actor = form.instance, request.user.email
        season.setting_up = True
        with transaction.atomic():
            if earlier := form.cleaned_data.get("copy_of"):
                copy_season(earlier, season, actor)
            else:
                create_season(season, actor)
            season.memberships.update_or_create(user=request.user, defaults={"role": "admin"})
        return redirect(season)
    context = {"form": form, "title": "New season", "action": "Create the season"}
    return render(request, "seasons/new.html", context)


@for_admins
def delete(request: StaffRequest, season: Season) -> HttpResponse:
    back = reverse("settings", args=[season.slug])
    if season.weeks.filter(ballots__isnull=False).exists():
        messages.error(request, "A season that holds ballots cannot be deleted.")
        return redirect(back)
    if request.method == "POST":
        season.delete()
        messages.success(request, f"Deleted {season}.")
        return redirect("seasons")
    lead = "Its fixtures, results and experts' picks go with it. This cannot be undone."
    return form_page(request, None, f"Delete {season}?", back, lead=lead, danger="Delete")
