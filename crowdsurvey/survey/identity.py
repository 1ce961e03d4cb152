"""Recognising a participant's browser, by a signed cookie that holds only their pseudonym."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils import timezone

from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.timetable import current_timetable, recent_timetable
from crowdsurvey.survey.steps import Steps

COOKIE = f"{settings.COOKIE_PREFIX}participant"


def recognise(request: HttpRequest, season: Season) -> str | None:
    return request.get_signed_cookie(COOKIE, default=None, salt=str(season.pk))


def remember(response: HttpResponseBase, season: Season, pseudonym: str) -> None:
    response.set_signed_cookie(
        COOKIE,
        pseudonym,
        salt=str(season.pk),
        max_age=timedelta(days=400),
        path=reverse("form", args=[season.slug]),
        secure=settings.HTTPS,
        httponly=True,
        samesite="Lax",
    )


def forget(response: HttpResponseBase, season: Season) -> None:
    response.delete_cookie(COOKIE, path=reverse("form", args=[season.slug]), samesite="Lax")


def for_anybody(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Hand a view the pages of the season that its URL names."""

    @wraps(view)
    def opened(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponse:
        # Saving an answer checks the timetable's revision, under the lock.
        step = request.POST.get("step")
        try:
            timetable = recent_timetable(slug) if step == "game" else current_timetable(slug)
        except Season.DoesNotExist:
            raise Http404 from None
        with timezone.override(timetable.season.zone):
            response = view(Steps(request, timetable), **kwargs)
        # Without scripts, Back needs the browser's own copy of a step's reply, or shows an error.
        response["Cache-Control"] = "private, no-cache" if step else "no-store"
        return response

    return opened
