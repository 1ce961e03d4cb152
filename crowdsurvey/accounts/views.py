from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from crowdsurvey.accounts import first_owner, forms, throttle

TEMPLATE = "accounts/form.html"


def create_first_owner(request: HttpRequest, token: str) -> HttpResponse:
    if not first_owner.accepts(token):
        messages.warning(request, "That set-up link has been used, or is not complete.")
        return redirect("login")
    form = forms.NewAccountForm(request.POST or None)
    if form.is_valid():
        form.instance.is_owner = True
        login(request, form.save())
        return redirect("seasons")
    lead = "This account runs the installation. The link works only once."
    return render(request, TEMPLATE, {"form": form, "title": "Create your account", "lead": lead})


class Login(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = forms.LoginForm

    @property
    def extra_context(self) -> dict[str, str]:  # type: ignore[override]
        if first_owner.is_needed():
            lead = "There is no account yet. Open the set-up link that the server printed."
            return {"title": "Sign in", "lead": lead}
        return {"title": "Sign in"}


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = TEMPLATE
    form_class = forms.PasswordChangeForm
    extra_context = {"title": "Change your password"}
    success_url = reverse_lazy("seasons")
    success_message = "Your password is changed."


def reset_password(request: HttpRequest) -> HttpResponse:
    form = forms.PasswordResetForm(request.POST or None)
    if form.is_valid():
        form.send(throttle.client_address(request))
        where = "on its way" if settings.MAIL_IS_SET_UP else "in the server's outbox folder"
        messages.success(request, f"If that address has an account, a link is {where}.")
        return redirect("login")
    lead = "We will mail you a link."
    if not settings.MAIL_IS_SET_UP:
        lead = (
            "This site has no mail server, so the link lands in the server's outbox folder. "
            "Whoever runs the server can also use “crowdsurvey changepassword” with your address."
        )
    context = {
        "form": form,
        "title": "Reset your password",
        "lead": lead,
        "action": "Send the link",
    }
    return render(request, TEMPLATE, context)


class ChoosePassword(auth_views.PasswordResetConfirmView):
    template_name = TEMPLATE
    form_class = forms.SetPasswordForm
    title = "Choose a new password"
    extra_context = {"action": "Save and sign in"}
    post_reset_login = True
    success_url = reverse_lazy("seasons")

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if self.validlink:
            return super().render_to_response(context, **kwargs)
        messages.warning(self.request, "That link has been used, or has expired. Ask for another.")
        return redirect("password_reset")
