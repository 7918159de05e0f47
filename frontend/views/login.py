"""Logging in, with an account of our own or through OpenID Connect."""

import logging
from functools import cache
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse, reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme
from joserfc.errors import JoseError

from sizing.services.access import logins
from sizing.services.access.actors import record
from sizing.services.errors import NotFound
from sparkgauge.web.errors import HttpError
from sparkgauge.web.requester import actor_of, client_address

_log = logging.getLogger(__name__)


class ThrottledForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username", "")
        assert self.request
        if not logins.admit_attempt(name, client_address(self.request)):
            minutes = logins.WINDOW.seconds // 60
            raise ValidationError(
                f"Too many failed logins. Try again in {minutes} minutes.", "throttled"
            )
        cleaned = super().clean()
        if self.get_user():
            logins.note_success(name)
        return cleaned


class Login(auth_views.LoginView):
    template_name = "team/login.html"
    form_class = ThrottledForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_oidc=bool(settings.ENVIRONMENT.oidc_issuer), **kwargs)

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        response.status_code = 429 if form.has_error("__all__", "throttled") else 200
        return response


class ChangePassword(auth_views.PasswordChangeView):
    template_name = "team/password.html"
    success_url = reverse_lazy("workbench")

    def form_valid(self, form: Any) -> HttpResponse:
        record(actor_of(self.request), None, "user.update", self.request.user, "password set")
        messages.success(self.request, "Your password is changed.")
        return super().form_valid(form)


@cache
def _provider() -> Any:
    environment = settings.ENVIRONMENT
    if not environment.oidc_issuer:
        raise NotFound("identity provider")
    return OAuth().register(
        "oidc",
        client_id=environment.oidc_client_id,
        client_secret=environment.oidc_client_secret,
        server_metadata_url=f"{environment.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )


def oidc_start(request: HttpRequest) -> HttpResponse:
    wanted = request.GET.get("next", "")
    request.session["next"] = wanted if url_has_allowed_host_and_scheme(wanted, None) else ""
    callback = (settings.ENVIRONMENT.url or "").rstrip("/") + reverse("oidc-callback")
    try:
        response: HttpResponse = _provider().authorize_redirect(request, callback)
    except OSError:
        raise HttpError(502, "provider-down", "The identity provider does not answer.") from None
    return response


def oidc_callback(request: HttpRequest) -> HttpResponse:
    try:
        claims = _provider().authorize_access_token(request)["userinfo"]
    except (AuthlibBaseError, JoseError, OSError, KeyError):
        _log.warning("OpenID Connect login failed", exc_info=True)
        raise HttpError(
            403, "login-failed", "The identity provider did not log you in. Try again."
        ) from None
    user = logins.user_for_claims(claims)
    if not user.is_active:
        raise HttpError(403, "login-failed", "This account is disabled.")
    wanted = request.session.pop("next", "")
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
    return HttpResponseRedirect(wanted or reverse("workbench"))
