from functools import partial

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.text import slugify

from crowdsurvey.forecasts.breakdowns import as_table
from crowdsurvey.forecasts.charts.game import PANELS, Game, draw_games, draw_panel
from crowdsurvey.forecasts.leaderboard import scored_outcome
from crowdsurvey.forecasts.models import Breakdown, Forecaster
from crowdsurvey.forecasts.plans import usual_crowd
from crowdsurvey.forecasts.verdicts import verdicts
from crowdsurvey.forecasts.views.charts import chart_response
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season
from crowdsurvey.survey.models import Ballot


@for_members
def page(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    fixture = get_object_or_404(season.fixtures.select_related("week", "home", "away"), pk=pk)
    if not fixture.closed:
        # Far quicker than a join, since next to no ballots are staged.
        staged = Ballot.with_staged.filter(staged_by__isnull=False)
        hidden = fixture.answers.filter(ballot__in=staged).count() if staged.exists() else 0
        count = fixture.answers.count() - hidden
        context = {"season": season, "fixture": fixture, "answers": count}
        return render(request, "forecasts/game.html", context)
    breakdowns = list(fixture.breakdowns.select_related("crowd").order_by("crowd"))
    crowd = request.GET.get("crowd") or usual_crowd(season, [fixture.week])
    asked = [each for each in breakdowns if each.crowd.slug == crowd]
    shown = next(iter(asked or breakdowns), None)
    relevant = [
        verdict
        for verdict in verdicts(season, fixture)
        if verdict.forecast.forecaster.crowd in (None, shown and shown.crowd)
    ]
    experts = [v for v in relevant if v.forecast.forecaster.kind == Forecaster.Kind.EXPERT]
    context = {
        "season": season,
        "fixture": fixture,
        "scored": scored_outcome(season, fixture) is not None,
        "breakdowns": breakdowns,
        "shown": shown,
        "sides": [fixture.side(outcome) for outcome in season.outcomes],
        "table": shown and as_table(shown.sides),
        "by_method": {verdict.forecast.forecaster.method: verdict for verdict in relevant},
        "methods": [verdict for verdict in relevant if verdict not in experts],
        "experts": experts,
    }
    return render(request, "forecasts/game.html", context)


@for_members
def chart(request: StaffRequest, season: Season, pk: int, crowd: str, panel: str) -> HttpResponse:
    breakdown = get_object_or_404(Breakdown, fixture=pk, crowd__season=season, crowd__slug=crowd)
    game = Game.of(season, breakdown)
    name = slugify(f"{game.fixture.week} {game.fixture} {crowd} {panel}")
    if panel == "both":
        return chart_response(request, partial(draw_games, [game]), name)
    if panel not in PANELS:
        raise Http404
    return chart_response(request, partial(draw_panel, PANELS[panel], game), name)
