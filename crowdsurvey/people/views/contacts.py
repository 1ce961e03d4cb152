"""Pages that show who participants are, and so are for admins alone."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from crowdsurvey.people import privacy
from crowdsurvey.people.forms import PanelInvitationForm
from crowdsurvey.seasons import audit
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.models import Season
from crowdsurvey.seasons.views.pages import form_page
from crowdsurvey.survey import panel

SEARCHED = ["pseudonym", "nickname", "imported_id", "contact__email", "contact__outside_id"]


@for_admins
def contact_list(request: StaffRequest, season: Season) -> HttpResponse:
    form = PanelInvitationForm(request.POST or None) if season.way_in == "panel" else None
    if form and form.is_valid():
        count = panel.invite(season, form.cleaned_data["emails"], request.user.email)
        messages.success(request, f"Invited {count}. Anybody already on the panel was left alone.")
        return redirect("contacts", season.slug)
    people = season.participants.select_related("contact").order_by("-pk")
    if query := request.GET.get("q", "").strip().replace("\0", ""):
        people = people.filter(Q(*((f"{f}__icontains", query) for f in SEARCHED), _connector=Q.OR))
    page = Paginator(people, 100).get_page(request.GET.get("page"))
    return render(request, "people/contacts.html", {"season": season, "page": page, "form": form})


@for_admins
def erase(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    participant = get_object_or_404(season.participants, pk=pk)
    back = reverse("contacts", args=[season.slug])
    if request.method == "POST":
        privacy.erase(season, participant, request.user.email)
        messages.success(request, "Erased.")
        return redirect(back)
    lead = "Their answers go too, and forecasts are made again without them. This cannot be undone."
    title = f"Erase {getattr(participant, 'contact', participant)}?"
    return form_page(request, None, title, back, lead=lead, danger="Erase")


@for_admins
@require_POST
def clear_nickname(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    if season.participants.filter(pk=pk).update(nickname=""):
        audit.log(season, request.user.email, "Removed a nickname from the standings.")
        messages.success(request, "Removed the nickname.")
    return redirect("contacts", season.slug)
