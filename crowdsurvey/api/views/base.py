"""Who may call what, and what every view has in common."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.forms import BaseForm
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import exceptions, serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from crowdsurvey.accounts.models import User
from crowdsurvey.accounts.throttle import client_address
from crowdsurvey.api import parsing, throttling
from crowdsurvey.api.fields import Input, Row
from crowdsurvey.api.models import Token
from crowdsurvey.api.pagination import Groups, page
from crowdsurvey.seasons.access import seasons_of, seasons_run_by
from crowdsurvey.seasons.models import Season

Thing = TypeVar("Thing", bound=Model)
Handler = TypeVar("Handler", bound=Callable[..., Any])
Shape = type[serializers.Serializer]


class View(APIView):
    """Needs a token, unless `admit` is overridden."""

    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    query_class: type[Input] = Input
    query: dict[str, Any]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method not in self.allowed_methods:
            self.http_method_not_allowed(request)
        self.headers["Cache-Control"] = "no-store"
        self.throttle(throttling.REQUESTS)
        self.admit()
        if not self.reading and request.auth and self.token.read_only:
            raise exceptions.PermissionDenied("This token may only read.", "read_only")
        parsing.check_length(request)
        taken = self.query_class if self.reading else Input
        if repeated := [name for name, values in request.query_params.lists() if len(values) > 1]:
            raise exceptions.ValidationError(dict.fromkeys(repeated[:10], "Give it only once."))
        self.query = self.checked(taken, request.query_params.dict())

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """There is one format, so no `Accept` header is refused."""
        return super().perform_content_negotiation(request, force=True)

    def admit(self) -> None:
        if self.request.auth is None:
            raise exceptions.NotAuthenticated("Send a token as `Authorization: Bearer TOKEN`.")

    def throttle(self, rate: throttling.Rate) -> None:
        """By holder, so that more tokens bring no more requests."""
        if self.request.auth:
            throttling.count(f"{self.token.user_id} {self.token.participant_id}", rate)
        else:
            throttling.count(client_address(self.request), rate)

    @property
    def reading(self) -> bool:
        return self.request.method in SAFE_METHODS

    @property
    def token(self) -> Token:
        assert isinstance(self.request.auth, Token)
        return self.request.auth

    @property
    def context(self) -> dict[str, Any]:
        return {}

    def checked(self, shape: Shape, data: Any, *, partial: bool = False) -> dict[str, Any]:
        serializer = shape(data=data, partial=partial, context=self.context)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def body(self, shape: Shape) -> dict[str, Any]:
        return self.checked(shape, self.request.data, partial=self.request.method == "PATCH")

    def reply(self, shape: Shape, thing: Any, status: int = 200) -> Response:
        return Response(shape(thing, context=self.context).data, status)

    def page(self, shape: Shape, rows: QuerySet[Any], groups: Groups | None = None) -> Response:
        serializer = shape(context=self.context)
        if isinstance(serializer, Row):
            rows = rows.values(*serializer.columns.values(), *([groups.column] if groups else []))
        found, cursor = page(rows, groups, self.query["page_size"], self.query.get("cursor"))
        link = cursor and replace_query_param(self.request.build_absolute_uri(), "cursor", cursor)
        if isinstance(serializer, Row):
            return Response({"next": link, "results": serializer.of(found)})
        return Response({"next": link, "results": list(map(serializer.to_representation, found))})

    def filters(self, *names: str) -> dict[str, Any]:
        """Those of these lookups that the query gives."""
        return {name: self.query[name] for name in names if name in self.query}


class StaffView(View):
    user: User

    def admit(self) -> None:
        super().admit()
        if self.token.user is None:
            raise exceptions.PermissionDenied(
                "This is for staff, and the token is a participant's."
            )
        self.user = self.token.user


class SeasonView(StaffView):
    """Any member reads and only admins write, unless a view says otherwise."""

    researchers_read = True
    researchers_write = False

    def admit(self) -> None:
        super().admit()
        slug = self.kwargs["slug"]
        season = seasons_of(self.user).filter(slug=slug).first()
        if season is None:
            raise exceptions.NotFound(f"You have no role in a season called “{slug}”.")
        self.season: Season = season
        self.is_admin = seasons_run_by(self.user).filter(pk=season.pk).exists()
        allowed = self.researchers_read if self.reading else self.researchers_write
        if not self.is_admin and not allowed:
            raise exceptions.PermissionDenied("Only the season's admins may do this.")

    @property
    def context(self) -> dict[str, Any]:
        return {"season": self.season, "is_admin": self.is_admin}


def find(things: QuerySet[Thing], pk: int) -> Thing:
    if thing := things.filter(pk=pk).first():
        return thing
    raise exceptions.NotFound(f"The season has no {things.model._meta.verbose_name} with id {pk}.")


def check_form(form: BaseForm, given: dict[str, Any], **renamed: str) -> None:
    """Hold a request to the checks of the page that does the same job."""
    errors = {renamed.get(name, name): list(map(str, texts)) for name, texts in form.errors.items()}
    errors |= {name: ["Does not apply here."] for name in given if name not in form.fields}
    if errors:
        raise exceptions.ValidationError(errors)


def with_changes(unbound: BaseForm, changes: dict[str, Any]) -> dict[str, Any]:
    """What a page would send back, were only these changes typed into it."""
    return {field.name: field.initial for field in unbound} | changes


def lists(shape: Shape, name: str, **more: serializers.Field) -> Callable[[Handler], Handler]:
    """Describe a paginated list in the schema."""
    link = serializers.URLField(allow_null=True, help_text="The next page, or null after the last.")
    fields = {"next": link, "results": shape(many=True), **more}
    reply = inline_serializer(f"{name.title().replace('_', '')}Page", fields)
    return extend_schema(operation_id=f"list_{name}", responses=reply)
