from collections.abc import Iterable
from functools import partial

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from crowdsurvey.forecasts.charts.race import draw_race
from crowdsurvey.forecasts.gaps import Gap, leads
from crowdsurvey.forecasts.leaderboard import covered_weeks, leaderboard, played_weeks
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.names import name_of
from crowdsurvey.forecasts.plans import usual_crowd
from crowdsurvey.forecasts.race import race
from crowdsurvey.forecasts.shortlist import main_pair, shortlist
from crowdsurvey.forecasts.views.charts import prepared_chart_response
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.survey.models import Crowd


def _crowd(request: StaffRequest, weeks: Iterable[Week]) -> Crowd:
    slug = request.GET.get("crowd") or usual_crowd(request.season, weeks)
    return get_object_or_404(request.season.crowds, slug=slug)


@for_members
def page(request: StaffRequest, season: Season, pk: int | None = None) -> HttpResponse:
    week = get_object_or_404(season.weeks, pk=pk) if pk else None
    common = None
    if method := request.GET.get("common"):
        common = next((each for each in season.forecasters.all() if each.method == method), None)
        if common is None:
            raise Http404
    board = leaderboard(season, week, common=[common.method] if common else [])
    crowd, full = _crowd(request, board.weeks), "full" in request.GET
    short, pair = shortlist(board, crowd.slug), main_pair(board, crowd.slug)
    shown = board.standings if full else short
    experts = [s.merit for s in board.standings if s.is_expert and s.rank]
    played = played_weeks(season)
    runners = race(board, crowd.slug) if len(board.weeks) > 1 and not common else []
    context = {
        "season": season,
        "week": week,
        "weeks": played,
        "unanswered": 0 if week else len(set(played) - set(covered_weeks(season))),
        "board": board,
        "crowds": [each for each in season.crowds.all() if board.find("majority", each.slug)],
        "crowd": crowd,
        "full": full,
        "common": common and name_of(common),
        "rows": [(s, sum(merit < s.merit for merit in experts)) for s in shown],
        "surveyed": any(s.forecaster.crowd for s in shown),
        "gap": Gap(pair[0], pair[1]) if len(pair) == 2 else None,
        "leads": [] if full else leads(short),
        "experts": len(experts),
        "runners": runners,
        "race_rows": list(zip(board.weeks, *(r.accuracy for r in runners), strict=True)),
        "race_crowd": next((r.standing.source for r in runners if r.standing.source), ""),
        "glossary": [METHODS[key] for key in METHODS if any(s.key[0] == key for s in shown)],
    }
    return render(request, "forecasts/leaderboard.html", context)


@for_members
def race_chart(request: StaffRequest, season: Season) -> HttpResponse:
    crowd = _crowd(request, season.weeks.all()).slug
    return prepared_chart_response(
        request, lambda: partial(draw_race, leaderboard(season), crowd), f"race-{crowd}"
    )
