"""Log lines without secrets, since logs are copied to places that the database is not."""

import logging
import os
import re
from urllib.parse import unquote, urlsplit

from django.conf import settings

HIDDEN = "[hidden]"
_SECRETS = [
    r"(/s/[\w-]+/(?:in|unsubscribe)/|/account/(?:setup|invitation|reset/[\w-]+)/)[^/\s'\"]+",
    r"(\bcs_)[0-9a-f]{64}",
    r"(://[^/\s:@]*:)[^/\s]+(?=@)",
    # A feed's address may hold a key, and the form's a recruitment site's id.
    r"(https?://[^\s?'\"]{1,1000}\?)[^\s'\"]+",
]


def _own_secrets() -> list[str | None]:
    return [
        settings.SECRET_KEY,
        str(settings.DATABASES["default"].get("PASSWORD") or ""),
        os.environ.get("PGPASSWORD"),
        settings.EMAIL_HOST_PASSWORD,
        unquote(urlsplit(settings.CELERY_BROKER_URL).password or ""),
    ]


def _visitors_secrets(record: logging.LogRecord) -> list[str | None]:
    """An exception may quote them bare, where no pattern could know them."""
    request = getattr(record, "request", None)
    match = getattr(request, "resolver_match", None)
    given = [*getattr(request, "COOKIES", {}).values(), match and match.kwargs.get("token")]
    # Short ones are no secrets, and would let a visitor blank out any word of the line.
    return [secret for secret in given if secret and len(secret) >= 32]


class DiscreetFormatter(logging.Formatter):
    """Works on the finished text, so that tracebacks are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        if record.name.startswith("django.security."):
            record.exc_info = None  # Any visitor can cause these, and their one line says it all.
        text = super().format(record)
        for secret in filter(None, _own_secrets() + _visitors_secrets(record)):
            text = text.replace(secret, HIDDEN)
        for pattern in _SECRETS:
            text = re.sub(pattern, rf"\1{HIDDEN}", text)
        return text
