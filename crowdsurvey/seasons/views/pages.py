"""The two pages that most edits share: a form, and a confirmation before deleting."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import redirect, render

from crowdsurvey.seasons import editing
from crowdsurvey.seasons.access import StaffRequest
from crowdsurvey.seasons.models import Fixture, Week


def form_page(
    request: StaffRequest, form: BaseForm | None, title: str, back: str, **more: Any
) -> HttpResponse:
    context = {"season": request.season, "form": form, "title": title, "back": back, **more}
    return render(request, "seasons/form.html", context)


def delete_page(
    request: StaffRequest, thing: Week | Fixture, lead: str, back: str, then: str
) -> HttpResponse:
    try:
        if request.method != "POST":
            editing.check_deletable(thing)
            return form_page(request, None, f"Delete {thing}?", back, lead=lead, danger="Delete")
        editing.delete(request.season, thing, request.user.email)
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect(back)
    messages.success(request, "Deleted.")
    return redirect(then)
