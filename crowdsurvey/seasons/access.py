"""Who may see and change which season."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone

from crowdsurvey.accounts.models import User
from crowdsurvey.seasons.models import Membership, Season

View = Callable[..., HttpResponseBase]


class StaffRequest(HttpRequest):
    """A request that has passed `for_members` or `for_admins`."""

    user: User
    season: Season
    is_admin: bool


def seasons_of(user: User) -> QuerySet[Season]:
    return Season.objects.all() if user.is_owner else Season.objects.filter(memberships__user=user)


def seasons_run_by(user: User) -> QuerySet[Season]:
    if user.is_owner:
        return Season.objects.all()
    return Season.objects.filter(memberships__user=user, memberships__role=Membership.Role.ADMIN)


def may_create_seasons(user: User) -> bool:
    return user.is_owner or seasons_run_by(user).exists()


def for_members(view: View) -> View:
    """Hand a view the season that its URL names, and work in that season's time zone."""

    @login_required
    @wraps(view)
    def guarded(request: Any, slug: str, **kwargs: Any) -> HttpResponseBase:
        season = request.season = get_object_or_404(seasons_of(request.user), slug=slug)
        request.is_admin = seasons_run_by(request.user).filter(pk=season.pk).exists()
        with timezone.override(season.zone):
            return view(request, season, **kwargs)

    return guarded


def for_admins(view: View) -> View:
    @for_members
    @wraps(view)
    def guarded(request: StaffRequest, season: Season, **kwargs: Any) -> HttpResponseBase:
        if not request.is_admin:
            raise PermissionDenied
        return view(request, season, **kwargs)

    return guarded
