"""Recognising a participant's browser, by a signed cookie that holds only their pseudonym."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse

from crowdsurvey.seasons.models import Season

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
