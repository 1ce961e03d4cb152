"""The settings pages, which are also the steps of the guided set-up."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import ModelForm
from django.http import HttpResponse
from django.shortcuts import redirect, render

from crowdsurvey.seasons import editing
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.models import Season


@for_admins
def section(
    request: StaffRequest, season: Season, form_class: type[ModelForm], title: str, then: str = ""
) -> HttpResponse:
    """`then` names the set-up's next step."""
    form = form_class(request.POST or None, instance=Season.objects.get(pk=season.pk))
    guided = season.setting_up and then
    if form.is_valid():
        editing.save_settings(season, form, request.user.email)
        if guided:
            return redirect(then, season.slug)
        messages.success(request, "Saved.")
        return redirect(request.path)
    context = {"season": season, "form": form, "title": title, "guided": guided, "basics": not then}
    return render(request, "seasons/settings.html", context)


@for_admins
def log(request: StaffRequest, season: Season) -> HttpResponse:
    page = Paginator(season.changes.all(), 100).get_page(request.GET.get("page"))
    return render(request, "seasons/log.html", {"season": season, "page": page})
