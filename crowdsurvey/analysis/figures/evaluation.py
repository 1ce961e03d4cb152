from functools import partial

import numpy as np
from django import forms

from crowdsurvey.analysis.figure import Content, Figure, NothingToShow, Table
from crowdsurvey.analysis.selection import Selection, in_order
from crowdsurvey.forecasts.charts.canvas import Canvas, Look, shortened
from crowdsurvey.forecasts.evaluation import (
    FEWEST_TO_CORRELATE,
    MEASURES,
    STAKE,
    Evaluation,
    correlations,
    evaluate,
)
from crowdsurvey.forecasts.leaderboard import Standing, leaderboard
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.models import Forecaster
from crowdsurvey.forecasts.names import name_of
from crowdsurvey.forecasts.wording import counted, listed, number
from crowdsurvey.posts.methods.votes import BY_AUTHOR, BY_COUNTS, LEARNED, why_missing

GROUPS = {
    "Posts by kind": ["posts_strong", "posts_predictions", "posts_all", "posts_support"],
    "Posts weighed by author": [*BY_AUTHOR, *BY_COUNTS],
    "Posts with learnt weights": LEARNED,
    "Baselines": ["coin_flip", "ranking", "ranking_odds", "posts_mentions", "market"],
}
_GROUP_OF = {method: title for title, methods in GROUPS.items() for method in methods}
_OTHERS = "Survey methods and other forecasters"
_EVERY_GAME = "*"


def fields(selection: Selection) -> dict[str, forms.Field]:
    """Posts cover few games, so a season that has them starts on those."""
    forecasters = in_order(selection.season.forecasters.exclude(kind=Forecaster.Kind.EXPERT))
    shared = {each.method: f"Forecast by “{name_of(each)}”" for each in forecasters}
    results = [("regulation", "By the score"), ("final", "By who went through")]
    odds = [("fair", "Without the margin"), ("offered", "As offered")]
    return {
        "common": forms.ChoiceField(
            label="Games",
            choices=[(_EVERY_GAME, "Every game"), *shared.items()],
            initial=next((m for m in ["posts_predictions"] if m in selection.methods), _EVERY_GAME),
            error_messages={"invalid_choice": "The season has no forecasts by “%(value)s”."},
        ),
        "result": forms.ChoiceField(label="Result", choices=results, initial="regulation"),
        "odds": forms.ChoiceField(label="Odds", choices=odds, initial="fair"),
    }


def build(selection: Selection) -> Content:
    season, options = selection.season, selection.options
    common = [] if options["common"] == _EVERY_GAME else [options["common"]]
    final, fair = options["result"] == "final", options["odds"] == "fair"
    board = leaderboard(season, weeks=selection.weeks, tie_breaks=final, common=common)
    standings = [
        each
        for each in board.standings
        if not each.is_expert and each.forecaster.crowd in (None, selection.crowd)
    ]
    if not standings:
        raise NothingToShow("None of these games has both a forecast and a result.")
    every = evaluate(season, standings, fair=fair)
    betting = [each for each in every if each.bets]

    scope = counted(board.games, "scored game")
    if common:
        name = name_of(season.forecasters.filter(method=common[0])[0])
        scope += f" forecast by “{name}”"
    sentences = [" ".join([f"This covers {scope}.", *_lowest(standings)])]
    if any(each.coverage < 1 for each in standings):
        sentences.append(
            "Where a name has a number of games beside it, it missed the rest. Errors on different"
            " games do not compare."
        )
    if not betting:
        sentences.append("None of these games has odds, so there is no market and no betting.")

    groups: dict[str, list[Evaluation]] = {title: [] for title in [*GROUPS, _OTHERS]}
    for each in every:
        groups[_GROUP_OF.get(each.standing.forecaster.method, _OTHERS)].append(each)
    tables = [_errors(title, group) for title, group in groups.items() if group]
    if betting:
        tables += [_betting(betting, fair), *_correlations(betting)]
    if season.posts.exists():
        tables += _missing(why_missing(season))
    return Content(sentences, tables, partial(draw, every, board.games))


def _lowest(standings: list[Standing]) -> list[str]:
    """Judged on the front runner's games, so that one without odds does not rule the market out."""
    if not (ranked := [each for each in standings if each.rank]):
        return []
    games = min(ranked, key=lambda each: each.scores.rmse).fixtures
    errors = [
        (each.scores[np.isin(each.fixtures, games)].rmse, each.name)
        for each in standings
        if np.isin(games, each.fixtures).all()
    ]
    rmse, name = min(errors)
    return [
        f"On {counted(len(games), 'game')} shared by {counted(len(errors), 'forecaster')}, {name}"
        f" has the lowest RMSE against the results: {rmse:.4f}."
    ]


def _errors(title: str, group: list[Evaluation]) -> Table:
    columns = ["Method", "Games", "RMSE, results", "RMSE, market", "With odds", "Accuracy"]
    rows = [
        [
            each.standing.name,
            f"{each.standing.scores.games:,}",
            f"{each.standing.scores.rmse:.4f}",
            number(each.rmse_market, ".4f"),
            f"{each.bets:,}",
            f"{each.standing.scores.accuracy:.1%}",
        ]
        for each in group
    ]
    if title in (_OTHERS, "Baselines"):
        return Table(title, columns, rows)
    votes = [f"{each.standing.size.sum():,}" for each in group]
    return Table(title, [*columns, "Votes"], [[*r, v] for r, v in zip(rows, votes, strict=True)])


def _betting(betting: list[Evaluation], fair: bool) -> Table:
    rows = [
        [
            each.standing.name,
            f"{each.staked:,}",
            *(
                f"{paid:,.2f} ({number(round(paid / each.staked - 1, 3) + 0.0, '+.1%')})"
                for paid in (each.return_on_pick, each.return_split)
            ),
            f"{each.standing.scores[each.priced].accuracy:.1%}",
        ]
        for each in sorted(betting, key=lambda each: -round(each.return_on_pick / each.staked, 10))
    ]
    margin = "with the bookmaker's margin taken out, which no bettor gets" if fair else "as offered"
    note = (
        f"{STAKE} is staked on each game that has odds, {margin}. Returns include the stake. A tied"
        " pick shares its stake equally. Odds that price a draw are settled on regulation time;"
        " where a draw cannot be picked, a drawn game has no bet. A few long shots can decide a"
        " season's return."
    )
    columns = ["Method", "Staked", "Return, all on the pick", "Return, split", "Accuracy"]
    return Table("Betting", columns, rows, note=note)


def _correlations(betting: list[Evaluation]) -> list[Table]:
    """Only among those that bet on the same games as the forecaster with the most bets."""
    games = [each.standing.fixtures[each.priced].tolist() for each in betting]
    most = max(games, key=len)
    alike = [each for each, theirs in zip(betting, games, strict=True) if theirs == most]
    if len(alike) < FEWEST_TO_CORRELATE:
        return []
    rows = [
        [name, *(number(r, ".2f") if column <= row else "" for column, r in enumerate(values))]
        for row, (name, values) in enumerate(zip(MEASURES, correlations(alike), strict=True))
    ]
    note = (
        f"Pearson's r over the {len(alike)} forecasters that bet on the same"
        f" {counted(len(most), 'game')}. They are few and alike, so it is only a description."
    )
    return [Table("How the measures agree", ["Measure", *MEASURES], rows, note=note)]


def _missing(reasons: dict[str, str]) -> list[Table]:
    names: dict[str, list[str]] = {}
    for method, reason in reasons.items():
        names.setdefault(reason, []).append(METHODS[method].name)
    rows = [[listed(methods), reason] for reason, methods in names.items()]
    return [Table("Methods with no forecast", ["Methods", "Why"], rows, labels=2)] if rows else []


def draw(every: list[Evaluation], games: int, canvas: Canvas, look: Look) -> None:
    canvas.set_size_inches(look.width, 1.3 + (0.38 if look.narrow else 0.27) * len(every))
    axes, rows = canvas.subplots(), range(len(every))
    errors = [each.standing.scores.rmse for each in every]
    axes.plot(errors, rows, "o", color=look.colours[0], label="Its RMSE")
    if any(each.bets for each in every):
        markets = [each.markets_rmse for each in every]
        label = "The market's, on its games with odds"
        axes.plot(markets, rows, "|", color=look.colours[1], ms=11, mew=2, label=label)
        canvas.legend(loc="outside upper left", ncols=1 if look.narrow else 2)
    gap = "\n" if look.narrow else " "
    names = [
        shortened(each.standing.name)
        + ("" if len(each.priced) == games else f"{gap}({counted(len(each.priced), 'game')})")
        for each in every
    ]
    axes.set_yticks(rows, names, fontsize=8 if look.narrow else 9)
    axes.set(ylim=(len(every) - 0.5, -0.5), xlabel="RMSE (left is better)")
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="y")


FIGURE = Figure(
    "evaluation",
    title="Errors and bets",
    summary="How near is each method to the results and the market, and would its bets have paid?",
    caption="RMSE sets the home side's chance, plus half that of a draw, against the result (1, ½"
    " or 0) or against the same figure from the odds. Lower is better. Compare Tables 3 to 8 of"
    " UzZaman, Blanco and Matthews (2012).",
    build=build,
    fields=fields,
)
