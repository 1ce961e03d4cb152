"""Rate limits that hold across processes, and store no address."""

from datetime import timedelta
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.db import connection, transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from crowdsurvey.accounts.models import Attempts

HOUR = timedelta(hours=1)

_COUNT = """
    INSERT INTO accounts_attempts AS attempts ("key", count, expires_at) VALUES (%s, 1, %s)
    ON CONFLICT ("key") DO UPDATE SET
        count = CASE WHEN attempts.expires_at > %s THEN attempts.count + 1 ELSE 1 END,
        expires_at = CASE WHEN attempts.expires_at > %s THEN attempts.expires_at ELSE %s END
"""


def _key(subject: str) -> str:
    return salted_hmac("throttle", subject, algorithm="sha256").hexdigest()


def allow(subject: str, limit: int, window: timedelta = HOUR) -> bool:
    """Count one attempt, and say whether it is within the limit for its window."""
    key, now = _key(subject), timezone.now()
    start, end = map(connection.ops.adapt_datetimefield_value, (now, now + window))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(_COUNT, [key, end, start, start, end])
        cursor.execute('SELECT count FROM accounts_attempts WHERE "key" = %s', [key])
        return bool(cursor.fetchone()[0] <= limit)


def forgive(subject: str) -> None:
    Attempts.objects.filter(key=_key(subject)).delete()


def forget_old() -> None:
    Attempts.objects.filter(expires_at__lte=timezone.now()).delete()


def _address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.strip())
    return getattr(address, "ipv4_mapped", None) or address


def client_address(request: HttpRequest) -> str:
    """The visitor's address; for IPv6, their network, since one home holds countless addresses.

    Each proxy adds its own visitor to the end of X-Forwarded-For, so the header is believed from
    the end, for as long as one of our proxies is speaking. The rest is the visitor's own claim.
    """
    claims = request.META.get("HTTP_X_FORWARDED_FOR", "").replace(",", " ").split()
    try:
        address = _address(request.META.get("REMOTE_ADDR", ""))
        while claims and any(address in network for network in settings.PROXIES):
            address = _address(claims.pop())
    except ValueError:
        return "unknown"
    return str(ip_network((address, 64), strict=False) if address.version == 6 else address)
