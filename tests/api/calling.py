"""Programs that call the API, and a season with something of everything in it."""

import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from crowdsurvey.accounts.models import User
from crowdsurvey.api import routes, tokens
from crowdsurvey.archive import exports
from crowdsurvey.forecasts import plans
from crowdsurvey.forecasts.models import Plan
from crowdsurvey.seasons.schedule import changing
from tests.builders import make_season, sweep

STAFF, STUDY = "/api/v1/seasons/cup/", "/api/v1/studies/cup/"
ANSWER = {"pick": "home", "confidence": 3, "agreement": 60}


class Program:
    def __init__(self, secret=None, base=STAFF):
        self.secret, self.base = secret, base
        headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        self.client = Client(enforce_csrf_checks=True, headers=headers)

    def call(self, method, path="", **body):
        url = path if path.startswith(("/", "http")) else self.base + path
        content = {"data": body, "content_type": "application/json"} if method != "get" else {}
        return getattr(self.client, method)(url, **content)

    def ok(self, method, path="", **body):
        response = self.call(method, path, **body)
        assert response.status_code < 300, response.text
        return response.json() if response.content else None

    def refusal(self, method, path="", **body):
        response = self.call(method, path, **body)
        assert response.status_code >= 400, response.text
        return response.status_code, response.json()["code"]

    def all(self, path):
        rows = []
        while path:
            page = self.ok("get", path)
            rows, path = rows + page["results"], page["next"]
        return rows

    def start(self, week, knowledge=5):
        return self.ok("put", f"weeks/{week.pk}/ballot/", knowledge=knowledge)

    def finish(self, week, knowledge=5, **answer):
        for game in self.start(week, knowledge)["games"]:
            ballot = self.ok("put", f"games/{game['id']}/answer/", **ANSWER | answer)
        return ballot


def staff(season, role, **token):
    user = User.objects.create_user(f"{role}{User.objects.count()}@example.org", None)
    season.memberships.create(user=user, role=role)
    return Program(tokens.issue(user, "test", **token))


def newcomer(slug="cup"):
    base = f"/api/v1/studies/{slug}/"
    return Program(Program(base=base).ok("post", "participants/", consent=True)["token"], base)


def half_played():
    """Three people answered three games. The first two have closed 2–1; the last is open."""
    season = make_season(closing="game")
    plan = Plan(method="surprisingly_popular", rival="majority", crowd=season.crowds.last())
    plans.freeze(season, plan, "test")
    for knowledge, pick in ((5, "home"), (5, "home"), (2, "away")):
        newcomer().finish(season.weeks.get(), knowledge, pick=pick)
    with changing(season):
        played = season.fixtures.filter(
            pk__in=list(season.fixtures.values_list("pk", flat=True))[:2]
        )
        played.update(
            kickoff=timezone.now() - timedelta(hours=5), status="final", home_score=2, away_score=1
        )
    exports.start(season, "csv", "test")
    sweep()
    return season


def endpoints(patterns=routes.urlpatterns, prefix="/"):
    """Every method and route, read from the URL configuration."""
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from endpoints(pattern.url_patterns, route)
        else:
            view = getattr(pattern.callback, "cls", None)
            for method in view().allowed_methods if view else ["GET"]:
                if method != "HEAD":
                    yield method.lower(), route


def real_id(season, route):
    """The id of something that the route can name, if it names anything."""
    week, fixture = season.weeks.first(), season.fixtures.first()
    things = {"weeks": week, "fixtures": fixture, "games": season.fixtures.last()}
    things |= {"ballots": week.ballots.first(), "exports": season.exports.last()}
    named = re.search(r"(\w+)/[<{]\w*:?(pk|id)", route)
    return named and things[named[1]].pk
