"""One request to the form: take what was sent, and choose what comes next."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from crowdsurvey.seasons.models import Fixture, Season, Week
from crowdsurvey.seasons.timetable import Timetable, recent_timetable
from crowdsurvey.survey import admission, recruitment
from crowdsurvey.survey.answers import FIELDS, Saving, save_answer
from crowdsurvey.survey.ballots import (
    Progress,
    add_newcomer,
    find_progress,
    record_consent,
    record_demographics,
    record_quiz,
    start_ballot,
)
from crowdsurvey.survey.forms import AboutForm, QuizForm, answer_form
from crowdsurvey.survey.models import Answer, Ballot, Participant
from crowdsurvey.survey.steps import Steps


@dataclass
class Visit:
    steps: Steps
    timetable: Timetable
    pseudonym: str
    stranger: bool = False
    """The pseudonym was made just now, so there is nothing to look up."""

    def __post_init__(self) -> None:
        self.steps.owner = self.pseudonym

    @cached_property
    def participant(self) -> Participant | None:
        if self.stranger:
            return None
        return self.timetable.season.participants.filter(pseudonym=self.pseudonym).first()

    def resume(self) -> HttpResponse:
        """Show the first thing left to do in any open week."""
        now = timezone.now()
        done = None
        for week in self.timetable.open_weeks(now):
            progress = self._progress(week)
            if not progress:
                return self._intake(week)
            if progress.remaining(self.timetable, now) or self._was_recruited_for(progress):
                return self._next(week, progress)
            done = week, progress
        return self._next(*done) if done else self._nothing_open()

    def submit(self) -> HttpResponse:
        step = self.steps.request.POST.get("step")
        if step == "game":
            return self._take_answer()
        week = self.timetable.weeks.get(self.steps.number("week"))
        if week is None or not self.timetable.open_games(week, timezone.now()):
            self.steps.refuse(_("Sorry, that week closed before you began."))
        elif step == "consent":
            self._take_consent()
        elif step == "quiz":
            self._take_quiz(week)
        elif self.participant and self.participant.consented_at:
            self._take_rating(self.participant, week)
        return self.resume()

    def revisit(self, fixture_id: int) -> HttpResponse:
        """Show an answered game again, where the protocol allows changes."""
        fixture = self.timetable.fixtures.get(fixture_id)
        relaxed = self.timetable.season.protocol == Season.Protocol.RELAXED
        if relaxed and fixture and fixture.is_open(timezone.now()):
            progress = self._progress(fixture.week)
            if progress and fixture.pk in progress.answered:
                given = Answer.objects.values(*FIELDS).get(
                    ballot=progress.ballot_id, fixture=fixture
                )
                shown = {name: int(value) for name, value in given.items() if value is not None}
                return self._game(fixture, progress, shown)
        return self.resume()

    def _was_recruited_for(self, progress: Progress) -> bool:
        """A study on a recruitment site pays for one ballot, however many weeks are open."""
        if not (self.timetable.season.recruited and self.participant):
            return False
        return recruitment.ballots_of_study(self.participant).filter(pk=progress.ballot_id).exists()

    def _take_consent(self) -> None:
        season = self.timetable.season
        if self.participant:
            record_consent(self.participant)
        elif season.way_in == Season.WayIn.LINK and self.steps.admit_newcomer():
            add_newcomer(season, self.pseudonym)
            del self.participant

    def _take_rating(self, participant: Participant, week: Week) -> None:
        form = AboutForm(self.steps.request.POST)
        if not form.is_valid():
            self.steps.refuse_form(form)
            return
        record_demographics(self.timetable.season, participant, form.cleaned_data)
        start_ballot(self.timetable, participant, week, form.cleaned_data["knowledge"])

    def _take_quiz(self, week: Week) -> None:
        form = QuizForm(self.timetable.season, self.steps.request.POST)
        if not form.is_valid():
            self.steps.refuse_form(form)
        elif progress := self._progress(week):
            record_quiz(progress, form.score)

    def _take_answer(self) -> HttpResponse:
        season = self.timetable.season
        if self.steps.request.POST.get("owner", self.pseudonym) != self.pseudonym:
            message = _(
                "That answer was not saved: somebody else has signed in on this browser since."
                " This is their form, so open your own link again."
            )
            self.steps.refuse(message, 403)
            return self.resume()
        fixture = self.timetable.fixtures.get(self.steps.number("fixture"))
        progress = fixture and self._progress(fixture.week)
        if not fixture or not progress or progress.owes_quiz(season):
            self.steps.refuse(_("That answer was not saved: the game is not on your form."))
            return self.resume()
        if fixture.pk in progress.answered and "resent" in self.steps.request.POST:
            # A browser kept this from an earlier visit, so it must not undo a change made since.
            return self._next(fixture.week, progress)
        form = answer_form(season, self.steps.request.POST)
        if not form.is_valid():
            self.steps.refuse_form(form)
            return self._game(fixture, progress, form.data)
        saving = save_answer(season, progress, fixture.pk, form.cleaned_data)
        self.timetable = self.steps.timetable = recent_timetable(season.slug)
        if saving is Saving.CLOSED:
            message = _(
                "Sorry, %(game)s closed before your answer reached us, so it was not saved."
            )
            rest = _("Your earlier answers still count.") if progress.answered else ""
            self.steps.refuse(f"{message % {'game': fixture}} {rest}")
        elif saving is Saving.FIRST_STANDS:
            message = _("%(game)s can no longer be changed, so your earlier answer stands.")
            self.steps.refuse(message % {"game": fixture})
        return self._next(fixture.week, progress)

    def _intake(self, week: Week) -> HttpResponse:
        season = self.timetable.season
        games = self.timetable.open_games(week, timezone.now())
        reason = admission.refusal(season, week, self.participant)
        if season.recruited and self.participant:
            # A new week must not hide the way back from somebody who is still to be paid.
            theirs = recruitment.ballots_of_submission(self.participant)
            if page := self._look_back(theirs if reason else theirs.filter(finished_at=None)):
                return page
        if reason:
            return self.steps.closed(reason, known=bool(self.participant))
        if not self.participant or not self.participant.consented_at:
            return self.steps.consent(week, games)
        return self.steps.about(week, games, first_time=not self.participant.ballots.exists())

    def _nothing_open(self) -> HttpResponse:
        if not self.participant:
            return self.steps.closed(known=False)
        theirs = self.participant.ballots.all()
        if self.timetable.season.recruited:
            theirs = recruitment.ballots_of_study(self.participant)
        return self._look_back(theirs) or self.steps.closed(known=True)

    def _look_back(self, ballots: QuerySet[Ballot]) -> HttpResponse | None:
        """What became of the latest of these, with any way back to the recruitment site."""
        latest = ballots.order_by("pk").last()
        week = self.timetable.weeks.get(latest.week_id) if latest else None
        progress = self._progress(week) if week else None
        return self._next(week, progress) if week and progress else None

    def _next(self, week: Week, progress: Progress) -> HttpResponse:
        remaining = progress.remaining(self.timetable, timezone.now())
        if not remaining:
            return self.steps.done(week, len(progress.answered), len(progress.order))
        if progress.owes_quiz(self.timetable.season):
            return self.steps.quiz(week)
        return self._game(remaining[0], progress, left=len(remaining))

    def _game(
        self, fixture: Fixture, progress: Progress, given: Any = None, left: int | None = None
    ) -> HttpResponse:
        answered = len(progress.answered)
        if fixture.pk in progress.answered:
            return self.steps.game(fixture, answered, answered, given)
        left = left or max(1, len(progress.remaining(self.timetable, timezone.now())))
        return self.steps.game(fixture, answered, answered + left, given)

    def _progress(self, week: Week) -> Progress | None:
        return None if self.stranger else find_progress(self.timetable, self.pseudonym, week)
