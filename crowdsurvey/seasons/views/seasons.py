from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from crowdsurvey.seasons import editing
from crowdsurvey.seasons.access import StaffRequest, for_admins, may_create_seasons, seasons_of
from crowdsurvey.seasons.creation import create_season
from crowdsurvey.seasons.forms.seasons import NewSeasonForm, SettingsForm
from crowdsurvey.seasons.models import Membership, Season
from crowdsurvey.seasons.views.pages import form_page


@login_required
def season_list(request: StaffRequest) -> HttpResponse:
    seasons = seasons_of(request.user).annotate(
        games=Count("weeks__fixtures"),
        played=Count("weeks__fixtures", filter=Q(weeks__fixtures__status="final")),
    )
    context = {
        "seasons": seasons.order_by("-created_at"),
        "may_create": may_create_seasons(request.user),
    }
    return render(request, "seasons/list.html", context)


@login_required
def new_season(request: StaffRequest) -> HttpResponse:
    if not may_create_seasons(request.user):
        raise PermissionDenied
    form = NewSeasonForm(request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            season = create_season(form.instance, request.user.email)
            season.memberships.create(user=request.user, role=Membership.Role.ADMIN)
        return redirect(season)
    context = {"form": form, "title": "New season", "action": "Create the season"}
    return render(request, "accounts/form.html", context)


@for_admins
def settings(request: StaffRequest, season: Season) -> HttpResponse:
    form = SettingsForm(request.POST or None, instance=Season.objects.get(pk=season.pk))
    if form.is_valid():
        editing.save_form(season, form, request.user.email)
        messages.success(request, "Settings saved.")
        return redirect("settings", season.slug)
    return render(request, "seasons/settings.html", {"season": season, "form": form})


@for_admins
def log(request: StaffRequest, season: Season) -> HttpResponse:
    page = Paginator(season.changes.all(), 100).get_page(request.GET.get("page"))
    return render(request, "seasons/log.html", {"season": season, "page": page})


@for_admins
def delete(request: StaffRequest, season: Season) -> HttpResponse:
    back = reverse("settings", args=[season.slug])
    if season.weeks.filter(ballots__isnull=False).exists():
        messages.error(request, "A season that holds ballots cannot be deleted.")
        return redirect(back)
    if request.method == "POST":
        season.delete()
        return redirect("seasons")
    lead = "Its fixtures, results and experts' picks go with it. This cannot be undone."
    return form_page(request, None, f"Delete {season}?", back, lead=lead, danger="Delete")
