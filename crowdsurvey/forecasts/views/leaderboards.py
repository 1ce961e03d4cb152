from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from crowdsurvey.forecasts.gaps import Gap, leads
from crowdsurvey.forecasts.leaderboard import covered_weeks, leaderboard
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.names import name_of
from crowdsurvey.forecasts.race import race
from crowdsurvey.forecasts.shortlist import default_crowd, main_pair, shortlist
from crowdsurvey.forecasts.views.charts import chart_response
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season


@for_members
def page(request: StaffRequest, season: Season, pk: int | None = None) -> HttpResponse:
    week = get_object_or_404(season.weeks, pk=pk) if pk else None
    common = None
    if method := request.GET.get("common"):
        common = next((each for each in season.forecasters.all() if each.method == method), None)
        if common is None:
            raise Http404
    board = leaderboard(season, week, common=[common.method] if common else [])
    crowds = {each.slug: each for each in season.crowds.all()}
    crowd, full = request.GET.get("crowd") or default_crowd(board), "full" in request.GET
    if crowd not in crowds:
        raise Http404
    short, pair = shortlist(board, crowd), main_pair(board, crowd)
    shown = board.standings if full else short
    experts = [s.merit for s in board.standings if s.is_expert and s.rank]
    played = set(season.fixtures.filter(status="final").values_list("week", flat=True))
    runners = race(board) if len(board.weeks) > 1 and not common else []
    context = {
        "season": season,
        "week": week,
        "weeks": [each for each in covered_weeks(season) if each.pk in played or each == week],
        "board": board,
        "crowds": crowds.values(),
        "crowd": crowds[crowd],
        "full": full,
        "common": common and name_of(common),
        "rows": [(s, sum(merit < s.merit for merit in experts)) for s in shown],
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
    from crowdsurvey.forecasts.charts.race import draw_race

    return chart_response(request, lambda *canvas: draw_race(leaderboard(season), *canvas))
