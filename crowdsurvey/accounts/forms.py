from typing import Any

from django.contrib.auth import forms as auth_forms
from django.forms import BaseForm

from crowdsurvey.accounts.models import User


class PlainPasswordHelp(BaseForm):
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
