"""Every refusal has one shape: a `code` for programs, a `detail` for people, and any `fields`."""

import logging
from typing import Any

from django.core.exceptions import TooManyFieldsSent
from django.core.exceptions import ValidationError as DjangoValidationError
from django.db import IntegrityError
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from crowdsurvey.outages import RETRY_SECONDS, outage

logger = logging.getLogger(__name__)


class Conflict(exceptions.APIException):
    """The request is well formed, but the season's state does not allow it."""

    status_code = 409
    default_code = "conflict"


class LengthRequired(exceptions.APIException):
    status_code = 411
    default_code = "length_required"
    default_detail = "Send the body with a Content-Length, not in chunks."


class TooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"


class Unavailable(exceptions.APIException):
    status_code = 503
    default_code = "unavailable"
    default_detail = "The database is away for the moment. Try again shortly."
    wait = RETRY_SECONDS


def _messages(detail: Any) -> list[str]:
    if isinstance(detail, dict):
        detail = list(detail.values())
    if isinstance(detail, list):
        return [message for part in detail for message in _messages(part)]
    return [str(detail)]


def _invalid(detail: Any) -> dict[str, Any]:
    by_name = detail if isinstance(detail, dict) else {"__all__": detail}
    fields = {name: _messages(problem) for name, problem in by_name.items()}
    sentences = fields.pop("__all__", [])
    sentences += [f"{name}: {' '.join(messages)}" for name, messages in fields.items()]
    return {"code": "invalid", "detail": " ".join(sentences), "fields": fields}


def handle(error: Exception, context: dict[str, Any]) -> Response:
    if isinstance(error, DjangoValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    elif isinstance(error, TooManyFieldsSent):
        error = exceptions.ParseError("The query has too many parameters.")
    elif isinstance(error, IntegrityError):
        logger.warning("A write lost a race: %s", error)
        error = Conflict("Another change was made at the same moment. Read it, and try again.")
    elif cause := outage(error):
        logger.error("%s", cause)
        error = Unavailable()
    elif not isinstance(error, exceptions.APIException):
        logger.error("Failed on %s", context["request"].path, exc_info=error)
        error = exceptions.APIException("The server failed. Its log has the cause.", "server_error")
    response = views.exception_handler(error, context)
    assert response is not None
    if isinstance(error, exceptions.ValidationError):
        response.data = _invalid(error.detail)
    else:
        response.data = {"code": error.get_codes(), "detail": error.detail}
    return response
