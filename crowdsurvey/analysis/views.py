import io
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.text import slugify

from crowdsurvey.analysis.figure import Figure, NothingToShow
from crowdsurvey.analysis.figures import FIGURES
from crowdsurvey.analysis.forms import OptionsForm, QueryForm, SelectionForm
from crowdsurvey.analysis.report import season_report
from crowdsurvey.forecasts.charts.canvas import Draw
from crowdsurvey.forecasts.views.charts import prepared_chart_response
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season


def _find(slug: str) -> Figure:
    for figure in FIGURES:
        if figure.slug == slug:
            return figure
    raise Http404


def _query(request: StaffRequest, *forms: QueryForm) -> str:
    """The part of the query that these forms read."""
    names = [name for form in forms for name in form.fields]
    return urlencode([(name, value) for name in names for value in request.GET.getlist(name)])


def _context(request: StaffRequest, form: SelectionForm) -> dict[str, Any]:
    return {
        "season": form.season,
        "figures": FIGURES,
        "forms": [form],
        "query": _query(request, form),
        "selection": form.selection() if form.is_valid() else None,
    }


@for_members
def index(request: StaffRequest, season: Season) -> HttpResponse:
    context = _context(request, SelectionForm(season, request.GET))
    status = 200 if context["selection"] else 400
    return render(request, "analysis/index.html", context, status=status)


@for_members
def page(request: StaffRequest, season: Season, figure: str) -> HttpResponse:
    shown = _find(figure)
    context = _context(request, SelectionForm(season, request.GET))
    context["figure"] = shown
    if context["selection"]:
        options = OptionsForm(shown, context["selection"], request.GET)
        context["forms"].append(options)
        context["chart_query"] = _query(request, *context["forms"])
        try:
            context["content"] = options.is_valid() and shown.content(options.selection())
        except NothingToShow as lack:
            context["lack"] = str(lack)
    status = 400 if any(form.errors for form in context["forms"]) else 200
    return render(request, "analysis/figure.html", context, status=status)


@for_members
def chart(request: StaffRequest, season: Season, figure: str) -> HttpResponse:
    shown = _find(figure)

    def prepare() -> Draw:
        selection = SelectionForm(season, request.GET).selection()
        content = shown.content(OptionsForm(shown, selection, request.GET).selection())
        if content.draw is None:
            raise Http404
        return content.draw

    chosen = [
        f"{key} {request.GET[key]}" for key in ("crowd", "first", "last") if key in request.GET
    ]
    try:
        return prepared_chart_response(request, prepare, slugify(" ".join([figure, *chosen])))
    except NothingToShow as lack:
        return HttpResponse(str(lack), content_type="text/plain; charset=utf-8", status=404)
    except ValidationError as error:
        return HttpResponse(error.message, content_type="text/plain; charset=utf-8", status=400)


@for_members
def report(request: StaffRequest, season: Season) -> HttpResponseBase:
    form = SelectionForm(season, request.GET)
    if not form.is_valid():
        return render(request, "analysis/index.html", _context(request, form), status=400)
    selection = form.selection()
    name = slugify(f"{season.slug} report {selection.crowd.slug} {selection.span}")
    file = io.BytesIO(season_report(selection).encode())
    return FileResponse(
        file, as_attachment=True, filename=f"{name}.html", content_type="text/html; charset=utf-8"
    )
