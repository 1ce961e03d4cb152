from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from crowdsurvey.survey.models import Participant


class Token(models.Model):
    """Stands for a member of staff or a participant. It carries no rights of its own."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="tokens"
    )
    participant = models.ForeignKey(
        Participant, models.CASCADE, null=True, blank=True, related_name="tokens"
    )
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True, help_text="The secret's SHA-256.")
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(user=None) ^ Q(participant=None), name="one_holder_a_token"
            )
        ]

    def __str__(self) -> str:
        return self.name
