from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header

from crowdsurvey.analysis import report_queue
from crowdsurvey.analysis.figure import Figure, NothingToShow
from crowdsurvey.analysis.figures import FIGURES
from crowdsurvey.analysis.forms import OptionsForm, QueryForm, SelectionForm
from crowdsurvey.analysis.models import Report
from crowdsurvey.forecasts.charts.canvas import Draw
from crowdsurvey.forecasts.plans import can_freeze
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
    if not context["selection"]:
        return render(request, "analysis/index.html", context, status=400)
    context["report"] = report_queue.current(context["selection"])
    context["can_freeze"] = can_freeze(season)
    return render(request, "analysis/index.html", context)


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
    shown, form = _find(figure), SelectionForm(season, request.GET)

    def prepare() -> Draw:
        content = shown.content(OptionsForm(shown, form.selection(), request.GET).selection())
        if content.draw is None:
            raise Http404
        return content.draw

    try:
        return prepared_chart_response(request, prepare, form.selection().file_name(figure))
    except NothingToShow as lack:
        return HttpResponse(str(lack), content_type="text/plain; charset=utf-8", status=404)
    except ValidationError as error:
        return HttpResponse(error.message, content_type="text/plain; charset=utf-8", status=400)


@for_members
def report(request: StaffRequest, season: Season) -> HttpResponse:
    """A POST asks for the report. Until it is ready, the index says how it stands."""
    form = SelectionForm(season, request.GET)
    if form.is_valid():
        selection = form.selection()
        if request.method == "POST":
            report_queue.ask(selection)
        elif (found := report_queue.current(selection)) and found.state == Report.State.READY:
            name = f"{season.slug}-{selection.file_name('report')}.html"
            attachment = {"Content-Disposition": content_disposition_header(True, name)}
            return HttpResponse(found.html, headers=attachment)
    return redirect(f"{reverse('analysis', args=[season.slug])}?{_query(request, form)}")
