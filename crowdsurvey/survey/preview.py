"""The form as a participant sees it, for staff. It stores nothing, and ignores the clock."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from crowdsurvey.seasons.access import StaffRequest, for_members
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.schedule import PLAYED
from crowdsurvey.seasons.timetable import current_timetable
from crowdsurvey.survey.steps import Steps


@for_members
def preview(request: StaffRequest, season: Season) -> HttpResponse:
    timetable = current_timetable(season.slug)
    week = timetable.week_at_hand(timezone.now())
    games = [game for game in timetable.games[week.pk] if game.status in PLAYED] if week else []
    if not week or not games:
        return redirect(season)
    steps = Steps(request, timetable, preview=True, owner="preview")
    step = request.POST.get("step")
    if step is None:
        return steps.consent(week, games)
    if step == "consent":
        return steps.about(week, games, first_time=True)
    if step == "about" and season.quiz:
        return steps.quiz(week)
    ids, sent = [game.pk for game in games], steps.number("fixture")
    answered = ids.index(sent) + 1 if sent in ids else 0
    if answered < len(games):
        return steps.game(games[answered], answered, len(games))
    return steps.done(week, answered, len(games))
