from django.db import models
from django.utils import timezone


class Mail(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"

    topic = models.CharField(max_length=80, help_text="Such as `season:3`; it groups mail.")
    to = models.EmailField(db_index=True)
    subject = models.CharField(max_length=255)
    body = models.TextField(help_text="Blanked once sent, since it may hold a sign-in link.")
    unsubscribe_url = models.TextField(blank=True)
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(help_text="After this it is of no use, and is not sent.")
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.CharField(max_length=300, blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "due_at"], name="mail_due")]

    def __str__(self) -> str:
        return self.subject
