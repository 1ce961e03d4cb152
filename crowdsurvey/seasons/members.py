"""Inviting people to a season, and changing their roles."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from crowdsurvey.accounts.models import User
from crowdsurvey.mail.outbox import compose
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.locks import season_lock
from crowdsurvey.seasons.models import Invitation, Membership, Season

VALID_FOR = timedelta(days=7)


@transaction.atomic
def invite(season: Season, email: str, role: str, actor: str) -> None:
    email, end = email.lower(), timezone.now() + VALID_FOR
    if season.memberships.filter(user__email=email).exists():
        raise ValidationError("They already have a role here. Change it in the list.")
    season.invitations.filter(email=email).delete()
    invitation = season.invitations.create(email=email, role=role, expires_at=end)
    context = {"invitation": invitation, "actor": actor}
    compose("invitation", context, to=email, topic=season.mail_topic, expires_at=end).save()
    audit.log(season, actor, f"Invited {email} as {role}.")


@transaction.atomic
def withdraw_invitation(invitation: Invitation, actor: str) -> None:
    audit.log(invitation.season, actor, f"Withdrew {invitation}.")
    invitation.delete()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    season = invitation.season
    season.memberships.get_or_create(user=user, defaults={"role": invitation.role})
    audit.log(season, user.email, f"Joined as {invitation.role}.")
    invitation.delete()


def set_role(membership: Membership, role: str | None, actor: str) -> None:
    """With no role, they leave the season."""
    season = membership.season
    with season_lock(season.pk):
        admins = season.memberships.filter(role=Membership.Role.ADMIN)
        if role != Membership.Role.ADMIN and list(admins) == [membership]:
            raise ValidationError("That is the season's only admin. Invite another first.")
        if role:
            membership.role = role
            membership.save()
        else:
            membership.delete()
        audit.log(
            season,
            actor,
            f"Made {membership.user} {role}." if role else f"Removed {membership.user}.",
        )
