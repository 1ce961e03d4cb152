from functools import partial

from django.http import HttpResponse
from django.shortcuts import render

from crowdsurvey.forecasts.charts.canvas import MARKERS, Canvas, Look
from crowdsurvey.forecasts.views.charts import chart_response
from crowdsurvey.posts import favourites
from crowdsurvey.posts.views.games import listed
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season


@for_members
def page(request: StaffRequest, season: Season) -> HttpResponse:
    history = favourites.polls(season)
    teams = favourites.leaders(history)
    context = {
        "season": season,
        "teams": teams,
        "authors": history and history[-1].backers.total(),
        "rows": [(poll.at, poll.backers.total(), map(poll.share, teams)) for poll in history],
        "page": listed(request, favourites.tournament_talk(season)),
    }
    return render(request, "posts/tournament.html", context)


@for_members
def chart(request: StaffRequest, season: Season) -> HttpResponse:
    return chart_response(request, partial(_draw, season))


def _draw(season: Season, canvas: Canvas, look: Look) -> None:
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
    from matplotlib.ticker import PercentFormatter

    history = favourites.polls(season)
    canvas.set_size_inches((3.7, 4.6) if look.narrow else (10.5, 4))
    axes = canvas.subplots()
    for place, team in enumerate(favourites.leaders(history)):
        axes.plot(
            [poll.at for poll in history],  # type: ignore[arg-type]
            [poll.share(team) for poll in history],
            label=f"{team}  {history[-1].share(team):.0%}",
            color=look.colours[place],
            marker=MARKERS[place],
            markersize=4,
        )
    ticks = AutoDateLocator(season.zone, minticks=3, maxticks=5 if look.narrow else 10)  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(ticks)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(ticks, season.zone))  # type: ignore[no-untyped-call]
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(ylabel="Share of authors", ylim=(0, None))
    axes.grid(axis="y")
    if axes.lines:
        canvas.legend(loc="outside upper left" if look.narrow else "outside right upper")
