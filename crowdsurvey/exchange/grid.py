"""A week's expert picks, typed or pasted into a grid: a row an expert, a column a game."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from crowdsurvey.exchange import cells
from crowdsurvey.exchange.forecasts import save_picks
from crowdsurvey.exchange.jobs import Summary
from crowdsurvey.exchange.matching import SIDES, SeasonIndex
from crowdsurvey.exchange.refusals import BadCell, Faults, Refusal
from crowdsurvey.forecasts.models import PROBABILITY_FIELDS, Forecast, Forecaster
from crowdsurvey.forecasts.names import name_of
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.models import Fixture, Outcome, Season, Team, Week
from crowdsurvey.seasons.schedule import changing
from crowdsurvey.seasons.teams import name_key

SPARE_ROWS = 3
Picks = dict[int, Outcome | None]


@dataclass
class Grid:
    season: Season
    week: Week
    games: list[Fixture]

    def stored(self) -> list[list[str]]:
        experts = self.season.forecasters.filter(kind=Forecaster.Kind.EXPERT).order_by("method")
        forecasts = Forecast.objects.filter(forecaster__in=experts, fixture__week=self.week)
        picks = {
            (expert, game): probability.index(1)
            for expert, game, *probability in forecasts.values_list(
                "forecaster", "fixture", *PROBABILITY_FIELDS
            )
        }
        return [
            [name_of(expert)]
            + [
                g.side(picks[expert.pk, g.pk]) if (expert.pk, g.pk) in picks else ""
                for g in self.games
            ]
            for expert in experts
        ]

    def save(self, rows: list[list[str]], actor: str) -> Summary:
        index, faults = SeasonIndex(self.season), Faults()
        picks: dict[str, Picks] = {}
        for number, row in enumerate(rows, start=1):
            name, *typed = map(cells.clean, row)
            with faults.at(number):
                if any(typed) and not name:
                    raise BadCell("These picks have no expert's name.")
                if name.casefold() in map(str.casefold, picks):
                    raise BadCell(f"{name} has two rows.")
                if name:
                    picks[cells.name(name)] = self._read(index, typed, faults, number)
        faults.refuse_if_any()
        summary = Summary("experts' picks")
        with changing(self.season):
            save_picks(self.season, picks, summary)
            audit.log(self.season, actor, f"Experts' picks for {self.week}: {summary.counts}.")
        return summary

    def _read(self, index: SeasonIndex, typed: list[str], faults: Faults, row: int) -> Picks:
        """A team that plays once this week finds its own game, so columns may be in any order."""
        picks: Picks = dict.fromkeys((game.pk for game in self.games), None)
        for column, text in zip(self.games, typed, strict=True):
            if not text:
                continue
            team = index.teams.find(text) or self._partly_named(text)
            theirs = [game for game in self.games if team in (game.home, game.away)]
            game = theirs[0] if len(theirs) == 1 else column
            try:
                name = team.name if team else text
                _, pick = index.pick(self.week.name, game.home.name, game.away.name, name)
                if picks[game.pk] is not None:
                    raise BadCell(f"The row has two picks for {game}.")
                picks[game.pk] = pick
            except BadCell as fault:
                faults.add(row, str(column), fault.cause)
        return picks

    def _partly_named(self, text: str) -> Team | None:
        """The one team of the week whose name holds these words, as “Köln” or “Gladbach”."""
        if text.casefold() in SIDES or not any(map(str.isalpha, text)):
            return None

        def holds(team: Team, word: str) -> bool:
            own = map(name_key, team.name.split())
            return any(word == each or (len(word) >= 4 and word in each) for each in own)

        words = [name_key(word) for word in text.split()]
        teams = {team for game in self.games for team in (game.home, game.away)}
        fitting = [team for team in teams if all(holds(team, word) for word in words)]
        return fitting[0] if len(fitting) == 1 else None


@for_admins
def page(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    week = get_object_or_404(season.weeks, pk=pk)
    grid = Grid(season, week, list(week.fixtures.select_related("home", "away")))
    layout, width = ",".join(str(game.pk) for game in grid.games), 1 + len(grid.games)
    typed, refusal = request.POST.getlist("cell"), ""
    rows = [typed[start : start + width] for start in range(0, len(typed), width)]
    if request.method != "POST":
        rows = grid.stored()
    elif request.POST.get("layout") != layout or len(typed) % width:
        rows, refusal = grid.stored(), "The week's games have changed. Enter the picks again."
    else:
        try:
            messages.success(request, f"Picks saved: {grid.save(rows, request.user.email).counts}.")
            return redirect(request.path)
        except Refusal as error:
            refusal = str(error)
    rows += [[""] * width] * SPARE_ROWS
    context = {
        "season": season,
        "grid": grid,
        "layout": layout,
        "refusal": refusal,
        "rows": [list(zip(["Expert", *grid.games], row, strict=True)) for row in rows],
    }
    return render(request, "exchange/grid.html", context)
