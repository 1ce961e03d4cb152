"""Making tokens, and recognising them."""

import hashlib
import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext

from crowdsurvey.accounts.models import User
from crowdsurvey.api.models import Token
from crowdsurvey.survey.models import Participant

MOST_TOKENS = 20
LAST_USE_PRECISION = timedelta(minutes=1)
"""Noting every use would turn every read into a write."""


def _digest(secret: str) -> str:
    """A secret is 256 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(holder: User | Participant, name: str, *, read_only: bool = False) -> str:
    """Make a token and return its secret, which is stored nowhere."""
    if holder.tokens.count() >= MOST_TOKENS:
        raise ValidationError(gettext("You have %d tokens. Revoke one first.") % MOST_TOKENS)
    secret = f"cs_{secrets.token_hex(32)}"
    holder.tokens.create(name=name, read_only=read_only, digest=_digest(secret))
    return secret


def recognise(secret: str) -> Token | None:
    token = (
        Token.objects.select_related("user", "participant").filter(digest=_digest(secret)).first()
    )
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at >= LAST_USE_PRECISION):
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token
