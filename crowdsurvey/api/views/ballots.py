"""Ballots, which say nothing of picks, and their exclusion."""

from typing import Any

from django.db.models import Case, Count, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowdsurvey.api.fields import Input, Row, WeekName
from crowdsurvey.api.pagination import Groups, PageQuery
from crowdsurvey.api.views.base import SeasonView, find, lists
from crowdsurvey.people.exclusions import set_exclusion
from crowdsurvey.people.views.ballots import FILTERS
from crowdsurvey.survey import crowds
from crowdsurvey.survey.models import Answer, Ballot, Crowd


class BallotSerializer(Row):
    id = serializers.IntegerField()
    week = serializers.CharField(source="week__name")
    participant = serializers.CharField(source="participant__pseudonym")
    age_range = serializers.CharField(source="participant__age_range")
    gender = serializers.CharField(source="participant__gender")
    knowledge = serializers.IntegerField(allow_null=True, help_text="5 is extremely.")
    quiz_score = serializers.IntegerField(allow_null=True)
    answered = serializers.IntegerField(help_text="How many games.")
    started_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)
    speeder = serializers.BooleanField()
    straight_liner = serializers.BooleanField()
    exclusion = serializers.CharField(help_text="Why it is left out of every crowd, if it is.")
    imported = serializers.BooleanField()


def _for_admins(**source: Any) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_null=True, help_text="Admins only.", **source
    )


class IdentifiedBallotSerializer(BallotSerializer):
    email = _for_admins(source="participant__contact__email")
    outside_id = _for_admins(source="participant__contact__outside_id")
    imported_id = _for_admins(source="participant__imported_id")
    study_id = _for_admins()
    session_id = _for_admins()


class CrowdQuery(PageQuery):
    week = WeekName(required=False)
    participant = serializers.CharField(required=False, max_length=16, help_text="A pseudonym.")
    crowd = serializers.CharField(required=False, max_length=50, help_text="A crowd's slug.")

    def validate_crowd(self, slug: str) -> Crowd:
        known: dict[str, Crowd] = {each.slug: each for each in self.context["season"].crowds.all()}
        if slug not in known:
            raise serializers.ValidationError(f"The crowds are: {', '.join(known)}.")
        return known[slug]


class BallotQuery(CrowdQuery):
    only = serializers.ChoiceField(list(FILTERS), required=False)


class Exclusion(Input):
    reason = serializers.CharField(max_length=200)


def chosen_ballots(view: SeasonView, via: str = "") -> Q:
    """A `CrowdQuery`'s people, as a condition on ballots or on whatever leads to one `via`."""
    chosen = Q()
    if pseudonym := view.query.get("participant"):
        theirs = Ballot.objects.filter(participant__pseudonym=pseudonym)
        chosen &= Q(**{f"{via}id__in": list(theirs.values_list("pk", flat=True))})
    if crowd := view.query.get("crowd"):
        # Given the bare rule, PostgreSQL may find and sort the whole crowd for each page.
        chosen &= Q(Case(When(crowds.belongs(crowd, via), then=True), default=False))
    return chosen


def _counted() -> QuerySet[Ballot]:
    answers = Answer.objects.filter(ballot=OuterRef("pk")).values("ballot").annotate(n=Count("pk"))
    return Ballot.objects.annotate(answered=Coalesce(Subquery(answers.values("n")), 0))


def _shape(view: SeasonView) -> type[Row]:
    return IdentifiedBallotSerializer if view.is_admin else BallotSerializer


class Ballots(SeasonView):
    query_class = BallotQuery

    @lists(IdentifiedBallotSerializer, "ballots")
    def get(self, request: Request, slug: str) -> Response:
        """Ballots, week by week. Only admins see who gave them."""
        weeks = [self.query["week"]] if "week" in self.query else self.season.weeks.all()
        rows = _counted().filter(chosen_ballots(self), FILTERS.get(self.query.get("only", ""), Q()))
        return self.page(_shape(self), rows, Groups("week_id", [week.pk for week in weeks]))


def _one(view: SeasonView, pk: int) -> Response:
    find(Ballot.objects.filter(week__season=view.season), pk)
    shape = _shape(view)()
    return Response(shape.of(_counted().filter(pk=pk).values(*shape.columns.values()))[0])


class OneBallot(SeasonView):
    @extend_schema(operation_id="get_ballot", responses=IdentifiedBallotSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One ballot."""
        return _one(self, pk)


class BallotExclusion(SeasonView):
    researchers_write = True

    @extend_schema(
        operation_id="exclude_ballot", request=Exclusion, responses=IdentifiedBallotSerializer
    )
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Leave a ballot out of every crowd. Scores follow in seconds."""
        return self._set(pk, self.body(Exclusion)["reason"])

    @extend_schema(operation_id="restore_ballot", responses={200: IdentifiedBallotSerializer})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Put an excluded ballot back."""
        return self._set(pk, "")

    def _set(self, pk: int, reason: str) -> Response:
        ballot = find(Ballot.objects.filter(week__season=self.season), pk)
        if ballot.exclusion != reason:
            set_exclusion(self.season, Ballot.objects.filter(pk=pk), reason, self.user.email)
        return _one(self, pk)
