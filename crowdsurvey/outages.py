"""When the database is away or the disk is full: recognising it, and saying so calmly."""

import errno
import shutil

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.log import log_response

DISK_FULL = "The disk is full. Free some space, and try again."
RETRY_SECONDS = 5
KEPT_FOR_ANSWERS = 16_000_000
"""Bytes beside SQLite's file. On a disk that is quite full, it cannot even delete."""


def disk_is_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return _code(error) in ("SQLITE_FULL", "53100")


def _code(error: BaseException) -> str | None:
    """SQLite's or PostgreSQL's own name for the error."""
    driver = error.__cause__ or error
    return getattr(driver, "sqlite_errorname", None) or getattr(driver, "sqlstate", None)


def outage(error: BaseException) -> str:
    """In one line, what must mend before the same work can succeed. Empty for any other error."""
    if disk_is_full(error):
        return DISK_FULL
    # SQLite calls a mistake in a query operational too, and that needs its traceback.
    away = isinstance(error, InterfaceError | OperationalError) and _code(error) != "SQLITE_ERROR"
    if away or _code(error) in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
        return f"The database cannot be used: {' '.join(str(error).split())}"
    return ""


def require_room() -> None:
    """Call before each batch of a large write, which must not take participants' last space."""
    if connection.vendor == "sqlite" and shutil.disk_usage(settings.HOME).free < KEPT_FOR_ANSWERS:
        raise OSError(errno.ENOSPC, DISK_FULL)


class CalmPage(MiddlewareMixin):
    """Answers 503 with a page from which to try again, and logs the cause in one line."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not (cause := outage(error)):
            return None
        # Only the weekly form's fields are put back in a page: another form may hold a password.
        on_the_form = request.resolver_match and request.resolver_match.url_name == "form"
        context = {"unsent": request.POST.dict() if on_the_form else {}, "method": request.method}
        headers = {"Retry-After": str(RETRY_SECONDS), "Cache-Control": "no-store"}
        response = HttpResponse(render_to_string("503.html", context), status=503, headers=headers)
        log_response("%s", cause, response=response, request=request)
        return response
