import io

import segno
from django.conf import settings
from django.db import Error
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from crowdsurvey.operations import attention, health
from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season, Week
from crowdsurvey.seasons.timetable import current_timetable
from crowdsurvey.survey.models import Knowledge
from crowdsurvey.survey.recruitment import link_to_share


@for_members
def dashboard(request: StaffRequest, season: Season) -> HttpResponse:
    timetable, now = current_timetable(season.slug), timezone.now()
    week = timetable.week_at_hand(now)
    services = [health.worker(), health.feed(season), health.mail(season)]
    context = {
        "season": season,
        "games": len(timetable.fixtures),
        "week": week,
        "first_game": week and timetable.games[week.pk][0],
        "deadline": week and timetable.next_closing(week, now),
        "services": services,
        "problems": list(attention.problems(season)),
        "failing": [each for each in services if each.working is False and each.name != "Feed"],
        **(_turnout(week) if week else {}),
    }
    return render(request, "operations/dashboard.html", context)


def _turnout(week: Week) -> dict[str, object]:
    rows = week.ballots.values_list("knowledge").annotate(
        started=Count("*"),
        finished=Count("finished_at"),
        old=Count("imported", filter=Q(imported=True)),
    )
    counts = {level: (started, finished) for level, started, finished, _ in rows}
    levels = [*Knowledge.choices, *([(None, "Not rated")] if None in counts else [])]
    return {
        "levels": [(label, *counts.get(level, (0, 0))) for level, label in levels],
        "started": sum(started for started, _ in counts.values()),
        "finished": sum(finished for _, finished in counts.values()),
        "imported": any(imported for *_, imported in rows),
    }


@for_members
def share(request: StaffRequest, season: Season) -> HttpResponse:
    if request.method == "POST" and request.is_admin:
        Season.objects.filter(pk=season.pk).update(setting_up=False)
        return redirect(season)
    timetable = current_timetable(season.slug)
    context = {
        "season": season,
        "link": link_to_share(season),
        "week": timetable.week_at_hand(timezone.now()),
        "is_local": not settings.CONFIGURED_URL,
    }
    return render(request, "operations/share.html", context)


@for_members
def qr_code(request: StaffRequest, season: Season) -> HttpResponse:
    file = io.BytesIO()
    segno.make_qr(season.form_url, error="m").save(file, kind="svg", scale=8, light="white")
    return HttpResponse(file.getvalue(), "image/svg+xml")


@never_cache
def health_check(request: HttpRequest) -> HttpResponse:
    try:
        state = {"database": True, "worker": health.worker().working}
    except Error:
        state = {"database": False, "worker": False}
    return JsonResponse(state, status=200 if all(state.values()) else 503)
