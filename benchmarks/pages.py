"""Every page and endpoint at 2.7 million simulated answers, beside itself at 25,000.

Each season has 272 games and a panel that answers every week, and its last week is open. The two
are asked in turn, through Django's whole stack but with no web server, whose fixed cost would
flatter the ratio. A time is the best of several. The first, with nothing cached, is recorded too.
"""

import re
import time
from datetime import timedelta
from functools import cache

from benchmarks import seasons
from benchmarks.figures import Figure
from benchmarks.inside import inside

SIZES = 25_000, 2_720_000
WITH_A_GOAL = re.compile(
    r"/seasons/<>/(leaderboard/(<>/)?|games/<>/|)|/api/v1/seasons/<>/(\w+s|log|leaderboard)/"
)
REPEATS = 9


def _routes(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from _routes(pattern.url_patterns, route)
        else:
            yield route


def prepare():
    """Open the last week again, and give each route's addresses."""
    from django.urls import get_resolver
    from django.utils import timezone

    from crowdsurvey.analysis.figures import FIGURES
    from crowdsurvey.provenance.sealing import settle
    from crowdsurvey.seasons.models import Season
    from crowdsurvey.seasons.schedule import changing

    season = Season.objects.get()
    first, *_, last = season.weeks.all()
    with changing(season):
        Season.objects.update(public_standings=True, setting_up=False)
        unplayed = {"status": "scheduled", "home_score": None, "away_score": None, "closed": False}
        kickoff = timezone.now() + timedelta(days=1)
        last.fixtures.update(**unplayed, kickoff=kickoff, closes_at=kickoff)
        season.weeks.filter(pk=last.pk).update(needs_aggregating=True)
    settle(season)
    games = {"closed": first.fixtures.first().pk, "open": last.fixtures.first().pk}
    filters = ["crowd=extremely", "week=9&page_size=50"]  # The small season fills such a page.
    values = {
        "<slug:slug>": {"": season.slug},
        "<slug:figure>": {figure.slug: figure.slug for figure in FIGURES},
        "<slug:crowd>/<slug:panel>": {"": "all/both"},
        "(?<=weeks/)<int:pk>|(?<=leaderboard/)<int:pk>": {"": first.pk},
        "(?<=games/)<int:pk>|(?<=fixtures/)<int:pk>": games,
        "(?<=/answers/)$|(?<=/ballots/)$": {"": ""} | {name: f"?{name}" for name in filters},
        "(?<=teams/)<int:pk>": {"": season.teams.first().pk},
        "(?<=ballots/)<int:pk>": {"": first.ballots.first().pk},
        "(?<=contacts/)<int:pk>": {"": season.participants.first().pk},
    }
    configurations = get_resolver(), get_resolver("crowdsurvey.api.routes")
    routes = [route for each in configurations for route in _routes(each.url_patterns)]
    found = [(re.sub("<.*?>", "<>", route), "", route) for route in routes]
    for slot, choices in values.items():
        found = [
            (route, note or label, re.sub(slot, str(value), url))
            for route, note, url in found
            for label, value in (choices.items() if re.search(slot, url) else [("", "")])
        ]
    return {(route, note): url for route, note, url in found if not re.search(r"[<^]", url)}


@cache
def _client():
    """An admin with an API token, who also takes part."""
    from django.http import HttpResponse
    from django.test import Client

    from crowdsurvey.accounts.models import User
    from crowdsurvey.api import tokens
    from crowdsurvey.seasons.models import Season
    from crowdsurvey.survey import identity

    season, user = Season.objects.get(), User.objects.create(email="a@example.org", is_owner=True)
    bearer = f"Bearer {tokens.issue(user, 'benchmark')}"
    client = Client(headers={"Host": "localhost", "Authorization": bearer})
    client.force_login(user)
    identity.remember(reply := HttpResponse(), season, season.participants.first().pseudonym)
    client.cookies.update(reply.cookies)
    return client


def visit(url):
    """Milliseconds, queries and the status."""
    from django.db import connection

    queries, client = [], _client()

    def counting(execute, *statement):
        queries.append(statement[0])
        return execute(*statement)

    with connection.execute_wrapper(counting):
        began = time.perf_counter()
        reply = client.get(url)
        reply.getvalue()
        return 1000 * (time.perf_counter() - began), len(queries), reply.status_code


def compare(name, small, large):
    addresses = small(prepare), large(prepare)
    for (route, note), url in addresses[0].items():
        both = list(zip((small, large), (url, addresses[1][route, note]), strict=True))
        first = [call(visit, address) for call, address in both]
        if {status for *_, status in first} != {200}:
            assert all(status != 500 for *_, status in first), (url, first)
            assert not WITH_A_GOAL.fullmatch(route), (url, first)
            continue
        repeats = REPEATS if first[1][0] < 500 else 1
        runs = [[call(visit, address) for call, address in both] for _ in range(repeats)]
        (few, few_queries, _), (many, many_queries, _) = map(min, zip(*runs, strict=True))
        goal = 1.5 if WITH_A_GOAL.fullmatch(route) else None
        assert not goal or many_queries <= few_queries, (url, few_queries, many_queries)
        details = {"queries": [few_queries, many_queries], "first_ms": [ms for ms, *_ in first]}
        work = f"{route} {note}".strip() + f", {name}"
        yield Figure(work, "ms", many, "the small season", few, at_most=goal, details=details)


def measure(setup):
    for name, server in setup.databases():
        with (
            seasons.imported(setup, SIZES[0], server, panel=True) as small,
            seasons.imported(setup, setup.size(SIZES[1]), server, panel=True) as large,
            inside(small) as in_small,
            inside(large) as in_large,
        ):
            yield from compare(name, in_small, in_large)
