from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from crowdsurvey.accounts import first_owner
from crowdsurvey.accounts.forms import NewAccountForm, PasswordChangeForm

TEMPLATE = "accounts/form.html"


def create_first_owner(request: HttpRequest, token: str) -> HttpResponse:
    if not first_owner.accepts(token):
        messages.warning(request, "That set-up link has been used, or is not complete.")
        return redirect("login")
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        form.instance.is_owner = True
        login(request, form.save())
        return redirect("seasons")
    lead = "This account runs the installation. The link works only once."
    return render(request, TEMPLATE, {"form": form, "title": "Create your account", "lead": lead})


class Login(auth_views.LoginView):
    template_name = TEMPLATE

    @property
    def extra_context(self) -> dict[str, str]:  # type: ignore[override]
        if first_owner.is_needed():
            lead = "There is no account yet. Open the set-up link that the server printed."
            return {"title": "Sign in", "lead": lead}
        return {"title": "Sign in"}


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = TEMPLATE
    form_class = PasswordChangeForm
    extra_context = {"title": "Change your password"}
    success_url = reverse_lazy("seasons")
    success_message = "Your password is changed."
