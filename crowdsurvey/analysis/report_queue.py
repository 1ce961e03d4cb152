"""A report's course: asked for on a page, written by the worker, then downloaded.

Drawing one takes seconds, in which a web process would be slow to take answers.
"""

from contextlib import suppress
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.http import QueryDict
from django.utils import timezone

from crowdsurvey import outages
from crowdsurvey.analysis.forms import SelectionForm
from crowdsurvey.analysis.models import Report
from crowdsurvey.analysis.report import season_report
from crowdsurvey.analysis.selection import Selection
from crowdsurvey.exchange.turns import Busy, import_turn
from crowdsurvey.provenance.sealing import settle

State = Report.State

KEPT_FOR = timedelta(days=1)
MOST_ATTEMPTS = 3
_OUTDATED = Q(state=State.READY) & ~Q(revision=F("season__revision"))


def current(selection: Selection) -> Report | None:
    """The selection's report, unless the season has changed since it was written."""
    reports = selection.season.reports.filter(query=selection.query)
    return reports.exclude(_OUTDATED).defer("html").first()


def ask(selection: Selection) -> None:
    reports = selection.season.reports
    reports.filter(_OUTDATED | Q(state=State.FAILED), query=selection.query).delete()
    reports.get_or_create(query=selection.query)


def waiting() -> QuerySet[Report]:
    """One that is being written is listed too, since its worker may have died."""
    return Report.objects.filter(state=State.WAITING)


def write(report_id: int) -> None:
    """After an error, or if the season changes meanwhile, the sweep asks again."""
    row = waiting().filter(pk=report_id)
    if (report := row.select_related("season").first()) is None:
        return
    season = report.season
    # With the turn in hand, a waiting state means that nobody is doing the work.
    with suppress(Busy), import_turn(f"{season.slug} report", wait=False):
        row.filter(attempts__gte=MOST_ATTEMPTS).update(state=State.FAILED)
        if row.update(attempts=F("attempts") + 1):
            settle(season)
            html = season_report(SelectionForm(season, QueryDict(report.query)).selection())
            outages.require_room()
            unchanged = row.filter(season__revision=season.revision)
            unchanged.update(state=State.READY, revision=season.revision, html=html)


def forget_old() -> None:
    Report.objects.filter(_OUTDATED | Q(at__lt=timezone.now() - KEPT_FOR)).delete()
