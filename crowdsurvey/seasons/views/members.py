from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from crowdsurvey.accounts.forms import NewAccountForm
from crowdsurvey.accounts.models import User
from crowdsurvey.seasons import members
from crowdsurvey.seasons.access import StaffRequest, for_admins
from crowdsurvey.seasons.models import Invitation, Membership, Season


class InvitationForm(forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254)
    role = forms.ChoiceField(
        choices=[
            ("researcher", "Researcher: reads and analyses, and never sees who participants are"),
            ("admin", "Admin: can do everything in this season"),
        ],
        initial="researcher",
        widget=forms.RadioSelect,
    )


@for_admins
def member_list(request: StaffRequest, season: Season) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        try:
            members.invite(season, actor=request.user.email, **form.cleaned_data)
        except ValidationError as error:
            form.add_error("email", error)
        else:
            if settings.MAIL_IS_SET_UP:
                messages.success(request, "Invited by e-mail. You can also pass on the link.")
            else:
                cause = "This site has no mail server, so nothing was sent."
                messages.warning(request, f"{cause} Copy the link below, and pass it on yourself.")
            return redirect("members", season.slug)
    context = {
        "season": season,
        "form": form,
        "owners": User.objects.filter(is_owner=True),
        "memberships": season.memberships.filter(user__is_owner=False).select_related("user"),
        "invitations": season.invitations.order_by("pk"),
        "now": timezone.now(),
    }
    return render(request, "seasons/members.html", context)


@for_admins
@require_POST
def change_role(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    membership = get_object_or_404(season.memberships, pk=pk)
    role = request.POST.get("role")
    try:
        members.set_role(
            membership, role if role in Membership.Role.values else None, request.user.email
        )
    except ValidationError as error:
        messages.error(request, error.message)
    else:
        messages.success(request, f"Saved the change to {membership.user}.")
        if membership.user == request.user:
            return redirect("seasons")
    return redirect("members", season.slug)


@for_admins
@require_POST
def withdraw(request: StaffRequest, season: Season, pk: int) -> HttpResponse:
    members.withdraw_invitation(get_object_or_404(season.invitations, pk=pk), request.user.email)
    messages.success(request, "The invitation is withdrawn.")
    return redirect("members", season.slug)


def accept(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.filter(token=token, expires_at__gt=timezone.now()).first()
    if invitation is None:
        messages.warning(request, "That invitation has been used, or has expired.")
        return redirect("seasons")
    user = User.objects.filter(email=invitation.email).first()
    if user and user != request.user:
        messages.info(request, f"Sign in as {user} to accept the invitation.")
        return redirect_to_login(request.path)
    data = request.POST if request.method == "POST" else None
    form = forms.Form(data) if user else NewAccountForm(data, initial={"email": invitation.email})
    if not user:
        form.fields["email"].disabled = True
    if form.is_valid():
        if isinstance(form, NewAccountForm):
            user = form.save()
            login(request, user)
        assert user
        members.accept(invitation, user)
        return redirect(invitation.season)
    context = {
        "form": form,
        "title": f"Join {invitation.season}",
        "lead": f"You are invited as {invitation.role}.",
        "action": "Accept",
    }
    return render(request, "accounts/form.html", context)
