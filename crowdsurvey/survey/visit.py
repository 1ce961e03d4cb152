"""One request to the form: take what was sent, and choose what comes next."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from crowdsurvey.seasons.models import Fixture, Week
from crowdsurvey.seasons.timetable import Timetable
from crowdsurvey.survey.answers import Saving, save_answer
from crowdsurvey.survey.ballots import Progress, find_progress, start_ballot
from crowdsurvey.survey.forms import AboutForm, answer_form
from crowdsurvey.survey.models import Participant
from crowdsurvey.survey.steps import Steps


@dataclass
class Visit:
    steps: Steps
    timetable: Timetable
    pseudonym: str

    @cached_property
    def participant(self) -> Participant | None:
        return Participant.objects.filter(pseudonym=self.pseudonym).first()

    def resume(self) -> HttpResponse:
        """Show the first thing left to do in any open week."""
        now = timezone.now()
        done = None
        for week in self.timetable.open_weeks(now):
            progress = find_progress(self.timetable, self.pseudonym, week)
            if progress is None:
                return self._intake(week)
            if progress.remaining(self.timetable, now):
                return self._next_game(week, progress)
            done = week, progress
        return self._next_game(*done) if done else self.steps.closed()

    def submit(self) -> HttpResponse:
        step = self.steps.request.POST.get("step")
        if step == "game":
            return self._take_answer()
        week = self.timetable.weeks.get(self._number("week"))
        if week is None or not self.timetable.open_games(week, timezone.now()):
            self.steps.refuse(_("Sorry, that week closed before you began."))
        elif step == "consent":
            self.participant, _new = Participant.objects.get_or_create(
                pseudonym=self.pseudonym,
                season=self.timetable.season,
                defaults={"consented_at": timezone.now()},
            )
        elif self.participant:
            self._take_rating(self.participant, week)
        return self.resume()

    def _take_rating(self, participant: Participant, week: Week) -> None:
        form = AboutForm(self.steps.request.POST)
        if not form.is_valid():
            self.steps.refuse_form(form)
            return
        details = {name: form.cleaned_data[name] for name in ("age_range", "gender")}
        with transaction.atomic():
            if self.timetable.season.ask_demographics and any(details.values()):
                Participant.objects.filter(pk=participant.pk).update(**details)
            start_ballot(self.timetable, participant, week, form.cleaned_data["knowledge"])

    def _take_answer(self) -> HttpResponse:
        season = self.timetable.season
        fixture = self.timetable.fixtures.get(self._number("fixture"))
        progress = fixture and find_progress(self.timetable, self.pseudonym, fixture.week)
        if not fixture or not progress:
            self.steps.refuse(_("That answer was not saved: the game is not on your form."))
            return self.resume()
        form = answer_form(season, self.steps.request.POST)
        if not form.is_valid():
            self.steps.refuse_form(form)
            return self._game(fixture, progress, form.data)
        saving = save_answer(season, progress, fixture.pk, form.cleaned_data)
        if saving is Saving.CLOSED:
            message = _(
                "Sorry, %(game)s closed before your answer reached us, so it was not saved."
                " Your earlier answers still count."
            )
            self.steps.refuse(message % {"game": fixture})
        elif saving is Saving.FIRST_STANDS:
            message = _("You had already answered %(game)s, and your first answer stands.")
            self.steps.refuse(message % {"game": fixture})
        return self._next_game(fixture.week, progress)

    def _intake(self, week: Week) -> HttpResponse:
        games = self.timetable.open_games(week, timezone.now())
        if self.participant is None:
            return self.steps.consent(week, games)
        return self.steps.about(week, games, first_time=not self.participant.ballots.exists())

    def _next_game(self, week: Week, progress: Progress) -> HttpResponse:
        now = timezone.now()
        if remaining := progress.remaining(self.timetable, now):
            return self._game(remaining[0], progress)
        later = [each for each in self.timetable.open_weeks(now) if each.position > week.position]
        return self.steps.page(
            "done",
            week=week,
            answered=len(progress.answered),
            asked=len(progress.order),
            open_week=later[0] if later else None,
            next_week=self.timetable.next_opening(now),
        )

    def _game(self, fixture: Fixture, progress: Progress, given: Any = None) -> HttpResponse:
        answered = len(progress.answered)
        left = len(progress.remaining(self.timetable, timezone.now()))
        return self.steps.game(fixture, answered, answered + max(1, left), self.pseudonym, given)

    def _number(self, name: str) -> int:
        text = self.steps.request.POST.get(name, "")
        return int(text) if text.isdecimal() and len(text) < 20 else 0
