"""Every address of a season against every role, read from the URL configuration."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from tests.builders import make_season, member

FOR_RESEARCHERS = {"dashboard", "weeks", "week", "leaderboard", "week_leaderboard", "race_chart"}
FOR_RESEARCHERS |= {"game", "game_chart", "preview", "share", "qr_code"}
FOR_RESEARCHERS |= {
    "ballots",
    "crowds",
    "delete_crowd",
    "analysis",
    "exports",
    "posts",
    "game_posts",
    "review_prediction",
    "post_authors",
}
FOR_RESEARCHERS |= {
    "tournament",
    "tournament_chart",
    "try_sentence",
    "download_export",
    "plan",
    "seals",
}
FOR_RESEARCHERS |= {"figure", "figure_chart", "report"}


def season_urls(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from season_urls(pattern.url_patterns, route)
        elif route.startswith("/seasons/"):
            url = re.sub(r"<[^>]+>", "1", route.replace("<slug:slug>", "cup"))
            yield pytest.param(pattern.name, url, id=route)


@pytest.mark.parametrize(("name", "url"), list(season_urls(get_resolver().url_patterns)))
def test_a_seasons_pages_are_for_its_own_people(name, url, db):
    season, other = make_season(games=1), make_season("other", games=1)

    outsider, researcher = member(other, "admin"), member(season, "researcher")
    for method in ("get", "post"):
        assert getattr(Client(), method)(url).url.startswith("/account/sign-in/")
        assert getattr(outsider, method)(url).status_code == 404
    assert (researcher.get(url).status_code == 403) == (name not in FOR_RESEARCHERS)


def test_a_researcher_cannot_enter_results(db):
    season = make_season()
    client = member(season, "researcher")
    assert client.post(season.weeks.get().get_absolute_url()).status_code == 403


def test_another_seasons_game_is_not_reached_through_ones_own(admin):
    make_season()
    foreign = make_season("other").fixtures.first()
    for path in (f"games/{foreign.pk}/", f"games/{foreign.pk}/edit/", f"weeks/{foreign.week_id}/"):
        assert admin.get(f"/seasons/cup/{path}").status_code == 404
