"""One request to the form: take what was sent, and show what comes next."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from crowdsurvey.seasons.models import Fixture, Week
from crowdsurvey.seasons.timetable import Timetable
from crowdsurvey.survey.answers import Saving, save_answer
from crowdsurvey.survey.ballots import Progress, find_progress, start_ballot
from crowdsurvey.survey.forms import AboutForm, answer_form
from crowdsurvey.survey.models import Knowledge, Participant


@dataclass
class Visit:
    request: HttpRequest
    timetable: Timetable
    pseudonym: str
    notice: str = ""
    status: int = 200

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
        if done:
            return self._next_game(*done)
        return self._page("closed", next_week=self.timetable.next_opening(now))

    def submit(self) -> HttpResponse:
        data = self.request.POST
        if data.get("step") == "game":
            return self._take_answer()
        week = self.timetable.weeks.get(self._number("week"))
        if week is None or not self.timetable.open_games(week, timezone.now()):
            self._refuse(_("Sorry, that week closed before you began."), 409)
        elif data.get("step") == "consent":
            Participant.objects.get_or_create(
                pseudonym=self.pseudonym,
                season=self.timetable.season,
                defaults={"consented_at": timezone.now()},
            )
        elif participant := self._participant():
            return self._take_rating(participant, week)
        return self.resume()

    def _take_rating(self, participant: Participant, week: Week) -> HttpResponse:
        form = AboutForm(self.request.POST)
        if not form.is_valid():
            self._refuse_form(form)
            return self._intake(week, form)
        details = {name: form.cleaned_data[name] for name in ("age_range", "gender")}
        with transaction.atomic():
            if self.timetable.season.ask_demographics and any(details.values()):
                Participant.objects.filter(pk=participant.pk).update(**details)
            start_ballot(self.timetable, participant, week, form.cleaned_data["knowledge"])
        return self.resume()

    def _take_answer(self) -> HttpResponse:
        season = self.timetable.season
        fixture = self.timetable.fixtures.get(self._number("fixture"))
        progress = fixture and find_progress(self.timetable, self.pseudonym, fixture.week)
        if not fixture or not progress:
            self._refuse(_("That answer was not saved: the game is not on your form."), 409)
            return self.resume()
        form = answer_form(season, self.request.POST)
        if not form.is_valid():
            self._refuse_form(form)
            return self._game(fixture, progress, form.data)
        saving = save_answer(season, progress, fixture.pk, form.cleaned_data)
        if saving is Saving.CLOSED:
            message = _(
                "Sorry, %(game)s closed before your answer reached us, so it was not saved."
                " Your earlier answers still count."
            )
            self._refuse(message % {"game": fixture}, 409)
        elif saving is Saving.FIRST_STANDS:
            message = _("You had already answered %(game)s, and your first answer stands.")
            self._refuse(message % {"game": fixture}, 409)
        return self._next_game(fixture.week, progress)

    def _intake(self, week: Week, form: AboutForm | None = None) -> HttpResponse:
        participant = self._participant()
        games = self.timetable.open_games(week, timezone.now())
        closes_at = min((game.closes_at for game in games if game.closes_at), default=None)
        context = {"week": week, "games": len(games), "closes_at": closes_at}
        if participant is None:
            return self._page("consent", minutes=1 + len(games) // 8, **context)
        return self._page(
            "about",
            form=form or AboutForm(),
            levels=Knowledge.choices,
            ask_demographics=self.timetable.season.ask_demographics
            and not participant.ballots.exists(),
            **context,
        )

    def _next_game(self, week: Week, progress: Progress) -> HttpResponse:
        now = timezone.now()
        if remaining := progress.remaining(self.timetable, now):
            return self._game(remaining[0], progress)
        later = [each for each in self.timetable.open_weeks(now) if each.position > week.position]
        return self._page(
            "done",
            week=week,
            answered=len(progress.answered),
            asked=len(progress.order),
            open_week=later[0] if later else None,
            next_week=self.timetable.next_opening(now),
        )

    def _game(self, fixture: Fixture, progress: Progress, given: Any = None) -> HttpResponse:
        answered = len(progress.answered)
        total = answered + max(1, len(progress.remaining(self.timetable, timezone.now())))
        return self._page(
            "game",
            fixture=fixture,
            heading=_("Game %(number)d of %(total)d") % {"number": answered + 1, "total": total},
            keep=f"answer:{self.pseudonym}:{fixture.pk}",
            answered=answered,
            total=total,
            last=answered + 1 == total,
            given=given,
        )

    def _page(self, name: str, **context: Any) -> HttpResponse:
        context |= {"season": self.timetable.season, "notice": self.notice}
        return render(self.request, f"survey/{name}.html", context, status=self.status)

    def _participant(self) -> Participant | None:
        return Participant.objects.filter(pseudonym=self.pseudonym).first()

    def _number(self, name: str) -> int:
        text = self.request.POST.get(name, "")
        return int(text) if text.isdecimal() and len(text) < 20 else 0

    def _refuse(self, notice: str, status: int) -> None:
        self.notice, self.status = notice, status

    def _refuse_form(self, form: Form) -> None:
        messages = dict.fromkeys(str(text) for errors in form.errors.values() for text in errors)
        self._refuse(" ".join(messages), 400)
