"""Composing mail, and sending each message at most once."""

import smtplib
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import make_msgid
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from crowdsurvey.mail.models import Mail

LONGEST_PAUSE = timedelta(minutes=30)
KEPT_FOR = timedelta(days=7)


def compose(
    template: str, context: dict[str, Any], *, to: str, topic: str, expires_at: datetime
) -> Mail:
    """An unsaved mail from a text template whose first line is the subject."""
    subject, _, body = render_to_string(f"mail/{template}.txt", context).strip().partition("\n\n")
    return Mail(
        topic=topic,
        to=to,
        subject=" ".join(subject.split())[:255],
        body=f"{body}\n",
        unsubscribe_url=context.get("unsubscribe_url", ""),
        expires_at=expires_at,
    )


def due() -> QuerySet[Mail]:
    now = timezone.now()
    return Mail.objects.filter(state=Mail.State.WAITING, due_at__lte=now, expires_at__gt=now)


def send_due() -> None:
    """Send over one connection until nothing is due, or the server fails."""
    connection = get_connection()
    try:
        # Newest first, so that somebody waiting for a sign-in link is not behind a mailing.
        while mail := due().order_by("-due_at").first():
            if not _send(mail, connection):
                return
    finally:
        with suppress(OSError):
            connection.close()


def _send(mail: Mail, connection: Any) -> bool:
    """Record what became of one mail, and say whether the server is fit for another."""
    headers = {
        "Auto-Submitted": "auto-generated",
        "Message-ID": make_msgid(domain=settings.ALLOWED_HOSTS[0]),
    }
    if mail.unsubscribe_url:
        headers["List-Unsubscribe"] = f"<{mail.unsubscribe_url}>"
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    row = due().filter(pk=mail.pk)
    try:
        connection.open()
        # Claimed at the last moment: a worker that dies now loses a mail, but never repeats one.
        if not row.update(state=Mail.State.SENDING):
            return True
        row = Mail.objects.filter(pk=mail.pk)
        EmailMessage(
            mail.subject, mail.body, to=[mail.to], headers=headers, connection=connection
        ).send()
    except (OSError, ValueError) as error:
        if _is_final(error):
            row.update(state=Mail.State.FAILED, body="", error="An address was refused.")
            return True
        pause = min(LONGEST_PAUSE, timedelta(seconds=15 * 2 ** min(mail.attempts, 10)))
        about_one = isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
        again = {"due_at": timezone.now() + pause, "attempts": mail.attempts + 1}
        # A server's reply about one message may quote its address, which researchers must not see.
        cause = "The mail server turned a message away." if about_one else str(error)[:300]
        row.update(state=Mail.State.WAITING, error=cause, **again)
        if not about_one:
            due().update(**again)
        return about_one
    row.update(state=Mail.State.SENT, body="", unsubscribe_url="", error="")
    return True


def _is_final(error: Exception) -> bool:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    return not isinstance(error, OSError)


def forget_old() -> None:
    Mail.objects.filter(expires_at__lt=timezone.now() - KEPT_FOR).delete()
