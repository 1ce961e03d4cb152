"""Joining a study: what it asks, enrolling, and consent."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowdsurvey.accounts.throttle import HOUR
from crowdsurvey.api import tokens
from crowdsurvey.api.errors import Conflict
from crowdsurvey.api.fields import OUTCOMES, Input
from crowdsurvey.api.views.base import View
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.timetable import current_timetable
from crowdsurvey.survey import admission
from crowdsurvey.survey.ballots import add_newcomer, record_consent
from crowdsurvey.survey.models import Participant, new_pseudonym
from crowdsurvey.survey.steps import Steps


class PublicView(View):
    """Open to anybody, as the form's first page is."""

    def admit(self) -> None:
        try:
            self.timetable = current_timetable(self.kwargs["slug"])
        except Season.DoesNotExist:
            raise exceptions.NotFound(f"No study is called “{self.kwargs['slug']}”.") from None
        self.season = self.timetable.season


class ParticipantView(PublicView):
    participant: Participant

    def admit(self) -> None:
        View.admit(self)
        super().admit()
        holder = self.token.participant
        if holder is None or holder.season_id != self.season.pk:
            raise exceptions.PermissionDenied(
                "This needs the token of a participant in this study."
            )
        self.participant = holder


class OpenWeekSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    closes_at = serializers.DateTimeField()


class StudySerializer(serializers.Serializer):
    name = serializers.CharField()
    simulated = serializers.BooleanField()
    consent = serializers.CharField(help_text="Show this to the person before they consent.")
    way_in = serializers.ChoiceField(Season.WayIn.choices)
    protocol = serializers.ChoiceField(Season.Protocol.choices)
    ask_demographics = serializers.BooleanField()
    outcomes = serializers.ListField(child=serializers.ChoiceField(OUTCOMES))
    open_weeks = OpenWeekSerializer(many=True)


class Agreement(Input):
    consent = serializers.BooleanField(help_text="True if the person agrees to the study's text.")

    def validate_consent(self, given: bool) -> bool:
        if not given:
            raise serializers.ValidationError("Nobody can take part without consenting.")
        return given


class ParticipantSerializer(serializers.Serializer):
    participant = serializers.CharField(source="pseudonym")
    consented_at = serializers.DateTimeField()


class EnrolmentSerializer(ParticipantSerializer):
    token = serializers.CharField(help_text="Shown only this once.")


class Study(PublicView):
    @extend_schema(operation_id="get_study", responses=StudySerializer, auth=[])
    def get(self, request: Request, slug: str) -> Response:
        """A study's consent text and open weeks. Needs no token."""
        study: dict[str, Any] = vars(self.season) | {
            "consent": self.season.consent,
            "outcomes": [OUTCOMES[outcome] for outcome in self.season.outcomes],
            "open_weeks": self.timetable.open_weeks(timezone.now()),
        }
        return self.reply(StudySerializer, study)


class Enrolment(PublicView):
    @extend_schema(
        operation_id="enrol", request=Agreement, responses={201: EnrolmentSerializer}, auth=[]
    )
    def post(self, request: Request, slug: str) -> Response:
        """Consent, and join a study that has an open link. Needs no token."""
        if self.season.way_in != Season.WayIn.LINK:
            page = f"{self.season.form_url}me/tokens/"
            message = (
                f"This study has no open link. Join it as invited, then make a token at {page}"
            )
            raise exceptions.PermissionDenied(message, "way_in")
        self.body(Agreement)
        weeks = self.timetable.open_weeks(timezone.now())
        if not weeks:
            raise Conflict("No week is open.", "closed")
        if all(reasons := [admission.refusal(self.season, week, None) for week in weeks]):
            raise Conflict(reasons[0], "not_admitted")
        steps = Steps(request, self.timetable)
        if not steps.admit_newcomer():
            raise exceptions.Throttled(HOUR.total_seconds(), steps.notice)
        with transaction.atomic():
            add_newcomer(self.season, pseudonym := new_pseudonym())
            participant = self.season.participants.get(pseudonym=pseudonym)
            secret = tokens.issue(participant, "enrolment")
        return self.reply(EnrolmentSerializer, vars(participant) | {"token": secret}, 201)


class Consent(ParticipantView):
    @extend_schema(operation_id="consent", request=Agreement, responses=ParticipantSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Consent, if you made your token before doing so on the form."""
        self.body(Agreement)
        record_consent(self.participant)
        return self.reply(ParticipantSerializer, self.participant)
