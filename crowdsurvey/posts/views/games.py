from django.core.paginator import Page, Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.verdicts import verdicts
from crowdsurvey.posts.methods.votes import why_missing
from crowdsurvey.posts.models import Prediction
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season

STANDING = ~Q(review=Prediction.Review.REJECTED)


def listed(request: StaffRequest, predictions: QuerySet[Prediction]) -> Page:
    if (kind := request.GET.get("kind")) in Prediction.Kind.values:
        predictions = predictions.filter(kind=kind)
    related = ["post", "champion", "fixture__home", "fixture__away"]
    newest = predictions.select_related(*related).order_by("-post__at", "pk")
    return Paginator(newest, 50).get_page(request.GET.get("page"))


@for_members
def game_list(request: StaffRequest, season: Season) -> HttpResponse:
    games = season.fixtures.select_related("week", "home", "away")
    rows = Prediction.objects.filter(STANDING, fixture__in=games).values_list("fixture", "kind")
    counts = {(fixture, kind): n for fixture, kind, n in rows.annotate(Count("pk"))}
    kinds = Prediction.Kind
    table = [(game, [counts.get((game.pk, kind), 0) for kind in kinds]) for game in games]
    reasons: dict[str, list[str]] = {}
    for method, reason in why_missing(season).items():
        reasons.setdefault(reason, []).append(METHODS[method].name)
    context = {
        "season": season,
        "kinds": kinds.values,
        "totals": [(kind, sum(row[at] for _, row in table)) for at, kind in enumerate(kinds)],
        "games": [(game, row, sum(row)) for game, row in table if any(row)],
        "reasons": reasons,
    }
    return render(request, "posts/games.html", context)


@for_members
def game(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    fixture = get_object_or_404(season.fixtures.select_related("week", "home", "away"), pk=pk)
    rows = fixture.predictions.filter(STANDING).values_list("kind", "pick", "negated")
    counts = {(kind, pick, negated): n for kind, pick, negated, n in rows.annotate(Count("pk"))}
    sides = sorted({*season.outcomes, *(pick for _, pick, _ in counts if pick is not None)})
    context = {
        "season": season,
        "fixture": fixture,
        "sides": [fixture.side(side) for side in sides],
        "kinds": [
            (
                kind,
                [counts.get((kind, side, False), 0) for side in sides]
                + [sum(counts.get((kind, side, True), 0) for side in sides)],
            )
            for kind in Prediction.Kind
        ],
        "methods": [
            verdict
            for verdict in verdicts(season, fixture)
            if verdict.forecast.forecaster.method.startswith("posts_")
        ],
        "page": listed(request, fixture.predictions.all()),
    }
    return render(request, "posts/game.html", context)
