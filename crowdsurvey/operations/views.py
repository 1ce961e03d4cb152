from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.timetable import current_timetable


@for_members
def dashboard(request: StaffRequest, season: Season) -> HttpResponse:
    timetable, now = current_timetable(season.slug), timezone.now()
    week = next(iter(timetable.open_weeks(now)), None)
    context = {
        "season": season,
        "has_games": bool(timetable.fixtures),
        "week": week,
        "next_week": timetable.next_opening(now),
        "forms": week
        and week.ballots.aggregate(started=Count("pk"), finished=Count("finished_at")),
    }
    return render(request, "operations/dashboard.html", context)
