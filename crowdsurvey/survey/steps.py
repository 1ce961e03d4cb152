"""The form's pages."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import get_language, gettext

from crowdsurvey.accounts import throttle
from crowdsurvey.seasons.models import Fixture, Season, Week
from crowdsurvey.seasons.timetable import Timetable
from crowdsurvey.survey import game_page, recruitment
from crowdsurvey.survey.models import Knowledge, Participant


@dataclass
class Steps:
    request: HttpRequest
    timetable: Timetable
    preview: bool = False
    owner: str = ""
    """Whose answers the browser keeps while they are unsent."""
    notice: str = ""
    status: int = 200

    def number(self, name: str) -> int:
        """An id that was sent, or 0."""
        text = self.request.POST.get(name) or self.request.GET.get(name, "")
        return int(text) if text.isdecimal() and len(text) < 20 else 0

    def admit_newcomer(self) -> bool:
        """Count one more new person from this address, and refuse them if it is one too many."""
        season, address = self.timetable.season, throttle.client_address(self.request)
        if throttle.allow(f"newcomer {season.pk} {address}", season.hourly_limit):
            return True
        self.refuse(
            gettext("Many people have joined from your network. Try again in an hour."), 429
        )
        return False

    def refuse(self, notice: str, status: int = 409) -> None:
        """Put a message at the top of whichever page is shown next."""
        self.notice, self.status = notice, status

    def refuse_form(self, form: Form) -> None:
        messages = dict.fromkeys(str(text) for errors in form.errors.values() for text in errors)
        self.refuse(" ".join(messages), 400)

    def page(self, name: str, **context: Any) -> HttpResponse:
        context |= self._surroundings() | {"owner": self.owner}
        return render(self.request, f"survey/{name}.html", context, status=self.status)

    def _surroundings(self) -> dict[str, Any]:
        return {
            "season": self.timetable.season,
            "preview": self.preview,
            "notice": self.notice,
            "warning": self.status != 200,
        }

    def _outline(self, week: Week, games: list[Fixture]) -> dict[str, Any]:
        return {
            "week": week,
            "games": len(games),
            "minutes": 1 + len(games) // 8,
            "closes_at": min((game.closes_at for game in games if game.closes_at), default=None),
        }

    def consent(self, week: Week, games: list[Fixture]) -> HttpResponse:
        return self.page("consent", **self._outline(week, games))

    def about(self, week: Week, games: list[Fixture], *, first_time: bool) -> HttpResponse:
        return self.page(
            "about",
            **self._outline(week, games),
            first_time=first_time,
            ask_demographics=first_time and self.timetable.season.ask_demographics,
            ages=Participant.AGE_RANGES,
            genders=Participant.Gender.choices,
            levels=Knowledge.choices,
        )

    def quiz(self, week: Week) -> HttpResponse:
        questions = [
            (each["text"], random.sample(list(enumerate(each["options"])), len(each["options"])))
            for each in self.timetable.season.quiz
        ]
        return self.page("quiz", week=week, questions=questions)

    def game(
        self, fixture: Fixture, answered: int, total: int, given: Mapping[str, Any] | None = None
    ) -> HttpResponse:
        if given or self.notice or self.preview:
            html = game_page.draw(fixture, answered, total, given or {}, **self._surroundings())
        else:
            revision = self.timetable.season.revision
            html = game_page.blank(fixture, answered, total, revision, get_language())
        # A token that was just accepted needs no new mask: nobody else can cause this reply.
        token = self.request.POST.get("csrfmiddlewaretoken") or get_token(self.request)
        return HttpResponse(game_page.personalise(html, token, self.owner), status=self.status)

    def done(self, week: Week, answered: int, asked: int) -> HttpResponse:
        """Shown only once the last answer is committed, so nobody leaves before it is."""
        season, now = self.timetable.season, timezone.now()
        open_weeks = self.timetable.open_weeks(now)
        later = open_weeks[open_weeks.index(week) + 1 :] if week in open_weeks else open_weeks
        return self.page(
            "done",
            week=week,
            answered=answered,
            asked=asked,
            completion=recruitment.completion(season, week),
            closed=week not in open_weeks and not self.preview,
            changeable=season.protocol == Season.Protocol.RELAXED and week in open_weeks,
            open_week=later[0] if later and not (season.recruited or season.fresh_people) else None,
            next_week=self.timetable.next_opening(now),
        )

    def closed(self, reason: str = "", *, known: bool) -> HttpResponse:
        next_week = self.timetable.next_opening(timezone.now())
        return self.page("closed", reason=reason, known=known, next_week=next_week)
