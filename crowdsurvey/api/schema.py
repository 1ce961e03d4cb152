"""The OpenAPI description."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

SECTIONS = {
    "seasons": "Seasons",
    "weeks": "Weeks and fixtures",
    "fixtures": "Weeks and fixtures",
    "ballots": "Ballots",
    "answers": "Answers and forecasts",
    "findings": "Findings",
    "records": "Exports and seals",
    "taking_part": "Taking part",
    "answering": "Taking part",
}
"""The heading for each module of views."""
REFUSALS = {
    "400": "The input is at fault: `fields` says where.",
    "401": "No token, or one that is not valid.",
    "403": "Not for this role or this token.",
    "404": "No such thing, or not in a season of yours.",
    "409": "The season's state does not allow it: `code` says why.",
    "429": "Too many requests. `Retry-After` gives the seconds to wait.",
}
BODY_REFUSALS = {
    "411": "The body has no Content-Length.",
    "413": "The body is too large.",
    "415": "The body is not JSON.",
}


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="For programs.")
    detail = serializers.CharField(help_text="For people.")
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()), required=False
    )


class Schema(AutoSchema):
    view: Any

    def get_tags(self) -> list[str]:
        return [SECTIONS[self.view.__module__.rpartition(".")[2]]]

    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0]

    def get_description(self) -> str:  # type: ignore[override]
        return super().get_description().partition("\n")[2].strip()

    def get_override_parameters(self) -> list[Any]:
        query = self.view.query_class
        return [query] if self.method == "GET" and query().fields else []

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args, **kwargs):
            error = {"schema": self.resolve_serializer(ErrorSerializer(), "response").ref}
            refusals = REFUSALS | (BODY_REFUSALS if "requestBody" in operation else {})
            for status, cause in sorted(refusals.items()):
                content = {"application/json": error}
                operation["responses"][status] = {"description": cause, "content": content}
            operation["security"] = [way for way in operation.get("security", []) if way]
        return operation


@cache
def document() -> dict[str, Any]:
    generator = SchemaGenerator(urlconf="crowdsurvey.api.routes")  # type: ignore[no-untyped-call]
    tags = [{"name": name} for name in dict.fromkeys(SECTIONS.values())]
    return {**generator.get_schema(public=True), "tags": tags}  # type: ignore[no-untyped-call]
