"""Limits on a request's size. Django bounds a form's fields, but writes any file to disk."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from crowdsurvey.exchange.sources import MEGABYTE, MOST_BYTES
from crowdsurvey.seasons.access import may_create_seasons


class UploadLimit(FileUploadHandler):
    """Refuses by the stated length, before a byte is read. Only an admin has files to send."""

    def handle_raw_input(self, input_data: Any, meta: Any, length: int, *_: Any) -> None:
        if (beyond_a_form := length - settings.DATA_UPLOAD_MAX_MEMORY_SIZE) > 0:
            user = getattr(self.request, "user", None)
            is_admin = user and user.is_authenticated and may_create_seasons(user)
            if beyond_a_form > MOST_BYTES or not is_admin:
                raise RequestDataTooBig(f"An upload of {length:,} bytes was refused.")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not isinstance(exception, RequestDataTooBig):
        return defaults.bad_request(request, exception)
    page = render_to_string("413.html", {"megabytes": f"{MOST_BYTES // MEGABYTE:,}"})
    return HttpResponse(page, status=413)
