"""The one-time link that creates an installation's first account."""

from django.conf import settings
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from crowdsurvey.accounts.models import User


def _token() -> str:
    return salted_hmac("first owner", "", algorithm="sha256").hexdigest()[:32]


def is_needed() -> bool:
    return not User.objects.filter(is_owner=True).exists()


def link() -> str:
    return settings.PUBLIC_URL + reverse("first_owner", args=[_token()])


def accepts(token: str) -> bool:
    return constant_time_compare(token, _token()) and is_needed()
