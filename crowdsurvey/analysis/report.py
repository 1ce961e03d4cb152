"""The season report: one HTML file that needs nothing else to be read or printed."""

import re
from collections import Counter
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import count

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from crowdsurvey.analysis.figure import Content, Figure, NothingToShow, Table
from crowdsurvey.analysis.figures import FIGURES
from crowdsurvey.analysis.forms import OptionsForm
from crowdsurvey.analysis.participation import exclusions, turnout
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.forecasts.charts.canvas import Draw, Look, to_file
from crowdsurvey.forecasts.leaderboard import leaderboard, ranked
from crowdsurvey.forecasts.methods import METHODS
from crowdsurvey.forecasts.wording import counted, games_right
from crowdsurvey.provenance import chain
from crowdsurvey.provenance.account import account
from crowdsurvey.survey.crowds import EVERYONE
from crowdsurvey.survey.models import Ballot


@dataclass
class Section:
    slug: str
    title: str
    content: Content
    figure: Figure | None = None
    svg: str = ""
    figure_number: int = 0
    tables: list[tuple[str, Table]] = field(default_factory=list)
    appended: list[tuple[str, Table]] = field(default_factory=list)
    """Like `tables`, each with its number."""


def season_report(selection: Selection) -> str:
    """The season must be settled, so that its forecasts and seals are those of its answers."""
    sections = [
        Section("data", "The data", _data(selection)),
        Section("leaderboard", "Leaderboard", _leaderboard(selection)),
        *(_figure(figure, selection) for figure in FIGURES),
    ]
    figures, tables, appended = count(1), count(1), count(1)
    for section in sections:
        if section.content.draw:
            section.figure_number = next(figures)
            section.svg = _inline(section.content.draw, section.slug, selection.season.simulated)
        for table in section.content.tables:
            if table.folded:
                section.appended.append((f"A{next(appended)}", table))
            else:
                section.tables.append((str(next(tables)), table))
    used = set(selection.season.forecasters.values_list("method", flat=True))
    context = {
        "season": selection.season,
        "selection": selection,
        "version": version("crowdsurvey"),
        "now": timezone.now(),
        "head": chain.head(selection.season),
        "account": account(selection.season),
        "sections": sections,
        "glossary": [method for key, method in METHODS.items() if key in used],
    }
    with timezone.override(selection.season.zone):
        return render_to_string("analysis/report.html", context)


def _figure(figure: Figure, selection: Selection) -> Section:
    try:
        content = figure.content(OptionsForm(figure, selection, {}).selection())
    except NothingToShow as lack:
        content = Content([f"Not shown. {lack}"], [])
    return Section(figure.slug, figure.title, content, figure)


def _inline(draw: Draw, prefix: str, simulated: bool) -> SafeString:
    """Ids must be unique in a page, and every chart uses the same ones."""
    svg = to_file(draw, Look(), simulated=simulated).decode()
    svg = re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    # Matplotlib draws text as outlines, and escapes the copy that it leaves in comments.
    return mark_safe(re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}-", svg))


def _data(selection: Selection) -> Content:
    season = selection.season
    crowds = dict.fromkeys([season.crowds.get(slug=EVERYONE), selection.crowd])
    turnouts = {crowd: turnout(selection, crowd) for crowd in crowds}
    excluded, games = exclusions(selection), Counter(game.week_id for game in selection.games)
    unscored = season.fixtures.filter(week__in=selection.weeks).count() - len(selection.games)
    sentences = [
        f"The report covers {counted(len(selection.games), 'scored game')} in"
        f" {counted(len(games), 'week')}, and the picks of"
        f" {counted(len(selection.experts), 'media expert')}."
        f" It leaves out {counted(unscored, 'game')} that could not be scored, and"
        f" {counted(sum(excluded), 'excluded ballot')}."
    ]
    if others := season.fixtures.filter(closed=True).exclude(week__in=selection.weeks).count():
        sentences.append(f"The season's other weeks hold {counted(others, 'closed game')}.")
    if imported := Ballot.objects.filter(week__in=selection.weeks, imported=True).count():
        sentences.append(
            f"{counted(imported, 'ballot')} came from a file, so crowdsurvey cannot show that the"
            " answers were given before the games."
        )
    totals = []
    for crowd, each in turnouts.items():
        sizes = each.ballots or [0]
        counts = [each.people, sum(sizes), each.answers, each.scored_answers]
        weekly = [f"{sum(sizes) / len(sizes):,.1f}", f"{min(sizes):,} to {max(sizes):,}"]
        totals.append([crowd.name, *(f"{value:,}" for value in counts), *weekly])
    columns = ["Crowd", "People", "Ballots", "Answers", "Scored answers", "People a week", "Range"]
    note = "A ballot is one person's form for one week. Only answers to closed games are counted."
    by_week = zip(selection.weeks, excluded, *(t.ballots for t in turnouts.values()), strict=True)
    rows = [
        [week.name, games[week.pk], *(f"{size:,}" for size in sizes), f"{left_out:,}"]
        for week, left_out, *sizes in by_week
    ]
    tables = [Table("Who took part", columns, totals, note=note)]
    if rows:
        columns = ["Week", "Scored games", *(crowd.name for crowd in crowds), "Excluded"]
        tables.append(Table("Ballots in each week", columns, rows, folded=True))
    return Content(sentences, tables)


def _leaderboard(selection: Selection) -> Content:
    board = leaderboard(selection.season, weeks=selection.weeks)
    rows = [
        [
            standing.name + (" (pre-registered)" if standing.preregistered else ""),
            standing.source or "–",
            standing.rank or "–",
            f"{games_right(standing.scores.correct)} / {standing.scores.games:,}",
            standing.scores.ties,
            f"{standing.scores.accuracy:.1%}",
            "{:.1%} to {:.1%}".format(*standing.interval),
            f"{standing.scores.brier:.4f}",
        ]
        for standing in ranked(each for each in board.standings if not each.is_expert)
    ]
    if not rows:
        return Content(["No game with a forecast has a result yet."], [])
    columns = ["Method", "Crowd", "Rank", "Correct", "Ties", "Accuracy", "95% interval", "Brier"]
    note = (
        "Ranked by accuracy; a method that missed over a fifth of the games has no rank. A tie"
        " shares one game among the tied outcomes. The Brier score is the squared error of the"
        " probabilities: lower is better."
    )
    return Content([], [Table("Every method, on every crowd", columns, rows, 2, note)])
