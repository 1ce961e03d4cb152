from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from crowdsurvey.accounts import throttle
from crowdsurvey.accounts.models import User
from crowdsurvey.mail.outbox import compose

LOCKOUT = timedelta(minutes=15)


class PlainPasswordHelp(forms.BaseForm):
    """Says in one line what Django's password forms say in a list."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if name.endswith("password1"):
                field.help_text = "At least 10 characters, and not a common one."
            elif name.endswith("password2"):
                field.label, field.help_text = "The same again", ""


class NewAccountForm(PlainPasswordHelp, auth_forms.BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["email"]


class PasswordChangeForm(PlainPasswordHelp, auth_forms.PasswordChangeForm):
    pass


class SetPasswordForm(PlainPasswordHelp, auth_forms.SetPasswordForm):
    pass


class LoginForm(auth_forms.AuthenticationForm):
    error_messages = {"invalid_login": "That e-mail address and password do not match."}

    def clean(self) -> dict[str, Any]:
        assert self.request
        email = self.cleaned_data.get("username", "").lower()
        address = throttle.client_address(self.request)
        # The tight limit is for one account from one place, so it cannot lock the owner out.
        limits = {
            f"login {email} from {address}": 10,
            f"login from {address}": 100,
            f"login {email}": 100,
        }
        if not all(throttle.allow(subject, limit, LOCKOUT) for subject, limit in limits.items()):
            raise forms.ValidationError("Too many attempts. Wait 15 minutes, then try again.")
        cleaned = super().clean()
        if self.get_user():
            throttle.forgive(next(iter(limits)))
        return cleaned


class PasswordResetForm(forms.Form):
    email = forms.EmailField(label="E-mail address")

    def send(self, address: str) -> None:
        """Say nothing of the outcome, so that the page does not reveal who has an account."""
        email = self.cleaned_data["email"].lower()
        allowed = throttle.allow(f"reset from {address}", 20) and throttle.allow(
            f"reset {email}", 3
        )
        if allowed and (user := User.objects.filter(email=email).first()):
            keys = urlsafe_base64_encode(b"%d" % user.pk), default_token_generator.make_token(user)
            link = settings.PUBLIC_URL + reverse("password_reset_confirm", args=keys)
            end = timezone.now() + timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
            compose(
                "password_reset", {"link": link}, to=email, topic="account", expires_at=end
            ).save()
