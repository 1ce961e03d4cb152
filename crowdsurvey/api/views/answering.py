"""A participant's ballot and answers, under the form's own rules."""

import random
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowdsurvey.api.errors import Conflict
from crowdsurvey.api.fields import OUTCOMES, Input, WeekName
from crowdsurvey.api.pagination import PageQuery
from crowdsurvey.api.views.base import check_form, lists
from crowdsurvey.api.views.taking_part import ParticipantView
from crowdsurvey.forecasts.leaderboard import scored_outcome
from crowdsurvey.seasons.models import Week
from crowdsurvey.seasons.quiz import MOST_QUESTIONS
from crowdsurvey.survey import ballots, recruitment
from crowdsurvey.survey.answers import Saving, save_answer
from crowdsurvey.survey.forms import AboutForm, QuizForm, answer_form
from crowdsurvey.survey.models import Answer, Participant


class Rating(Input):
    knowledge = serializers.IntegerField(help_text="From 1, not at all, to 5, extremely.")
    age_range = serializers.ChoiceField(Participant.AGE_RANGES, required=False)
    gender = serializers.ChoiceField(Participant.Gender.choices, required=False)


class QuizAttempt(Input):
    options = serializers.ListField(
        child=serializers.IntegerField(),
        max_length=MOST_QUESTIONS,
        help_text="The chosen option's id for each question, in the questions' order.",
    )


class AnswerInput(Input):
    pick = serializers.ChoiceField(OUTCOMES)
    confidence = serializers.IntegerField(help_text="From 1, a guess, to 5, very high.")
    agreement = serializers.IntegerField(
        required=False, help_text="Two outcomes: the percentage of others who will pick the same."
    )
    expect_home = serializers.IntegerField(
        required=False, help_text="Three outcomes: each one's percentage, summing to 100."
    )
    expect_draw = serializers.IntegerField(required=False)
    expect_away = serializers.IntegerField(required=False)


class OptionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField()


class QuestionSerializer(serializers.Serializer):
    text = serializers.CharField()
    options = OptionSerializer(many=True)


class GameSerializer(serializers.Serializer):
    """Only what the form shows."""

    id = serializers.IntegerField()
    home = serializers.CharField()
    away = serializers.CharField()
    neutral = serializers.BooleanField()
    kickoff = serializers.DateTimeField()
    closes_at = serializers.DateTimeField()


class MyBallotSerializer(serializers.Serializer):
    week = serializers.CharField(source="week.name")
    quiz = QuestionSerializer(many=True, help_text="If not empty, it comes before any game.")
    games = GameSerializer(many=True, help_text="Those still to answer, in this ballot's order.")
    answered = serializers.ListField(child=serializers.IntegerField(), help_text="Fixture ids.")
    completion = serializers.DictField(
        child=serializers.CharField(),
        help_text="Once nothing is left: the `link` or `code` for the recruitment site.",
    )


class PickSerializer(serializers.ModelSerializer):
    week = serializers.CharField(source="fixture.week.name")
    home = serializers.CharField(source="fixture.home")
    away = serializers.CharField(source="fixture.away")
    pick = serializers.SerializerMethodField()
    right = serializers.SerializerMethodField(help_text="Null while the game is not scored.")

    class Meta:
        model = Answer
        fields = read_only_fields = [
            *("fixture", "week", "home", "away", "pick", "confidence", "agreement"),
            *("expect_home", "expect_draw", "expect_away", "answered_at", "right"),
        ]

    def get_pick(self, answer: Answer) -> str:
        return OUTCOMES[answer.pick]

    def get_right(self, answer: Answer) -> bool | None:
        season = self.context["season"]
        outcome = scored_outcome(season, answer.fixture)
        return None if outcome is None else bool(season.outcomes[outcome] == answer.pick)


class PickQuery(PageQuery):
    week = WeekName(required=False)


class BallotView(ParticipantView):
    @property
    def context(self) -> dict[str, Any]:
        return {"season": self.season}

    def week(self, pk: int, *, must_be_open: bool) -> Week:
        week = self.timetable.weeks.get(pk)
        if week is None:
            raise exceptions.NotFound(f"The study has no week with id {pk}.")
        if must_be_open and not self.timetable.open_games(week, timezone.now()):
            raise Conflict(f"{week} is not open.", "closed")
        return week

    def progress(self, week: Week) -> ballots.Progress | None:
        return ballots.find_progress(self.timetable, self.participant.pseudonym, week)

    def started(self, week: Week) -> ballots.Progress:
        if progress := self.progress(week):
            return progress
        raise exceptions.NotFound(f"You have not started a ballot for {week}.", "no_ballot")

    def show(self, week: Week, progress: ballots.Progress) -> Response:
        left = progress.remaining(self.timetable, timezone.now())
        questions = self.season.quiz if left and progress.owes_quiz(self.season) else []
        quiz = []
        for question in questions:
            options = [{"id": pk, "text": text} for pk, text in enumerate(question["options"])]
            quiz.append({"text": question["text"], "options": random.sample(options, len(options))})
        ballot = {
            "week": week,
            "quiz": quiz,
            "games": [] if quiz else left,
            "answered": [pk for pk in progress.order if pk in progress.answered],
            "completion": {} if left else recruitment.completion(self.season, week),
        }
        return self.reply(MyBallotSerializer, ballot)


class MyBallot(BallotView):
    @extend_schema(operation_id="get_my_ballot", responses=MyBallotSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """What is left of your ballot for a week."""
        week = self.week(pk, must_be_open=False)
        return self.show(week, self.started(week))

    @extend_schema(operation_id="start_ballot", request=Rating, responses=MyBallotSerializer)
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Start your ballot. If you repeat this, the first rating and order stand."""
        week = self.week(pk, must_be_open=True)
        if self.participant.consented_at is None:
            raise Conflict("Consent first.", "no_consent")
        form = AboutForm(given := self.body(Rating))
        check_form(form, given)
        ballots.record_demographics(self.season, self.participant, form.cleaned_data)
        refusal = ballots.start_ballot(self.timetable, self.participant, week, given["knowledge"])
        if progress := self.progress(week):
            return self.show(week, progress)
        raise Conflict(refusal, "not_admitted")


class MyQuiz(BallotView):
    @extend_schema(operation_id="take_quiz", request=QuizAttempt, responses=MyBallotSerializer)
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Answer the quiz. The first attempt stands."""
        week = self.week(pk, must_be_open=True)
        progress, options = self.started(week), self.body(QuizAttempt)["options"]
        if not self.season.quiz:
            raise Conflict("This study has no quiz.", "no_quiz")
        form = QuizForm(self.season, {f"quiz{index}": pk for index, pk in enumerate(options)})
        if len(options) != len(self.season.quiz) or not form.is_valid():
            message = f"Give one of its options' ids for each of {len(self.season.quiz)} questions."
            raise exceptions.ValidationError({"options": message})
        ballots.record_quiz(progress, form.score)
        return self.show(week, self.started(week))


class MyAnswer(BallotView):
    @extend_schema(operation_id="answer", request=AnswerInput, responses=MyBallotSerializer)
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Answer the game with this id. Sending the same answer again is harmless."""
        fixture = self.timetable.fixtures.get(pk)
        if fixture is None:
            raise exceptions.NotFound(f"The study has no game with id {pk}.")
        progress = self.started(fixture.week)
        if progress.owes_quiz(self.season):
            raise Conflict("Take the quiz first.", "quiz_first")
        given = self.body(AnswerInput)
        form = answer_form(self.season, given | {"pick": OUTCOMES.index(given["pick"])})
        check_form(form, given)
        saving = save_answer(self.season, progress, pk, form.cleaned_data)
        if saving is Saving.CLOSED:
            raise Conflict(f"{fixture} is not open, so the answer was not saved.", "closed")
        if saving is Saving.FIRST_STANDS:
            raise Conflict(
                f"{fixture} cannot be changed: your earlier answer stands.", "first_stands"
            )
        return self.show(fixture.week, progress)


class MyPicks(BallotView):
    query_class = PickQuery

    @lists(PickSerializer, "my_picks")
    def get(self, request: Request, slug: str) -> Response:
        """Your own answers, and whether each was right."""
        mine = self.participant.ballots.filter(**self.filters("week"))
        answers = Answer.objects.filter(ballot__in=list(mine.values_list("pk", flat=True)))
        related = ["fixture__week", "fixture__home", "fixture__away"]
        return self.page(PickSerializer, answers.select_related(*related))
