"""The pages where people make and revoke their tokens."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from crowdsurvey.accounts.models import User
from crowdsurvey.api import tokens
from crowdsurvey.people.views.personal import for_participants
from crowdsurvey.survey.models import Participant
from crowdsurvey.survey.steps import Steps


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=60, help_text=_("What will use it."))
    read_only = forms.BooleanField(label=_("It may only read"), required=False)


class RevocationForm(forms.Form):
    revoke = forms.IntegerField()


def _manage(request: HttpRequest, holder: User | Participant) -> dict[str, Any]:
    """Make or revoke what was asked for, and return what the page shows."""
    form, secret, revoked = TokenForm(), "", False
    if (revocation := RevocationForm(request.POST)).is_valid():
        holder.tokens.filter(pk=revocation.cleaned_data["revoke"]).delete()
        revoked = True
    elif request.method == "POST" and (form := TokenForm(request.POST)).is_valid():
        try:
            secret, form = tokens.issue(holder, **form.cleaned_data), TokenForm()
        except forms.ValidationError as error:
            form.add_error(None, error)
    return {
        "form": form,
        "secret": secret,
        "revoked": revoked,
        "tokens": holder.tokens.order_by("-pk"),
        "site": settings.PUBLIC_URL,
    }


@never_cache
@login_required
def staff_tokens(request: Any) -> HttpResponse:
    return render(request, "api/staff_tokens.html", _manage(request, request.user))


@for_participants
def my_tokens(steps: Steps, participant: Participant) -> HttpResponse:
    context = {"season": steps.timetable.season, **_manage(steps.request, participant)}
    return render(steps.request, "api/my_tokens.html", context)
