"""Limits on a request's body. The largest that the API takes is well under a kilobyte."""

from collections.abc import Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser
from rest_framework.request import Request

from crowdsurvey.api.errors import LengthRequired, TooLarge

MOST_BYTES = 64 * 1024
DEEPEST = 8
_TOO_DEEP = f"The JSON is nested more than {DEEPEST} deep."


def check_length(request: Request) -> None:
    """Refuse before a byte of the body is read."""
    length = request.headers.get("Content-Length", "")
    if not length and "Transfer-Encoding" in request.headers:
        raise LengthRequired  # Django would take such a body for an empty one.
    if length.isdecimal() and float(length) > MOST_BYTES:
        raise TooLarge(f"A body may be at most {MOST_BYTES:,} bytes.")


class ShallowJSONParser(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            data = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise ParseError(_TOO_DEEP) from None
        if not isinstance(data, dict):
            raise ParseError("The body must be a JSON object.")
        level: list[Any] = [data]
        for _ in range(DEEPEST):
            level = [
                child
                for parent in level
                for child in (parent.values() if isinstance(parent, dict) else parent)
                if isinstance(child, dict | list)
            ]
        if level:
            raise ParseError(_TOO_DEEP)
        return data
