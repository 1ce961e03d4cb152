"""Pages that show who participants are, and so are for admins alone."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from crowdsurvey.people import privacy
from crowdsurvey.people.forms import PanelInvitationForm, PickBonusForm, SerumBonusForm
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


@for_admins
def bonus_file(request: StaffRequest, season: Season) -> HttpResponse:
    forms = [kind(season, request.GET) for kind in (PickBonusForm, SerumBonusForm)]
    if all(form.is_bound for form in forms):
        return redirect("bonuses", season.slug)
    owed = {}
    if form := next((form for form in forms if form.is_valid()), None):
        week, owed = form.cleaned_data["week"], form.owed()
        if "download" in request.GET:
            name = f"{season.slug}-{slugify(week)}-bonuses.csv"
            return HttpResponse(
                "".join(f"{outside_id},{amount:.2f}\n" for outside_id, amount in owed.items()),
                "text/csv",
                headers={"Content-Disposition": f'attachment; filename="{name}"'},
            )
    context = {
        "season": season,
        "forms": forms,
        "owed": owed,
        "total": sum(owed.values()),
        "least": min(owed.values(), default=0),
        "most": max(owed.values(), default=0),
    }
    return render(request, "people/bonuses.html", context)
