"""Institutional sign-in by OpenID Connect. Imported only where it is configured."""

import logging
from collections.abc import Callable
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST
from requests import RequestException

from accounts.adapter import admitting
from accounts.models import User

logger = logging.getLogger(__name__)


class InstitutionAdapter(DefaultSocialAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return _open_to_anyone() or super().is_open_for_signup(request, sociallogin)

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: None = None) -> User:
        with admitting(request, sociallogin.user, needs_link=not _open_to_anyone()):
            return super().save_user(request, sociallogin, form)

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: object) -> str:
        return reverse("account")

    def on_authentication_error(self, request: HttpRequest, provider: object, **details: Any) -> None:
        raise ImmediateHttpResponse(_failed(request, details.get("exception") or details.get("error")))


def _open_to_anyone() -> bool:
    return settings.CITESIFT_OIDC_SIGNUP == "anyone"


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("Sign-in by OpenID Connect failed: %s", cause)
    messages.error(request, f"Signing in with {settings.CITESIFT_OIDC_NAME} did not succeed. Try again.")
    return redirect("account_login")


def _reporting_outages(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    def guarded(request: HttpRequest, provider_id: str) -> HttpResponse:
        try:
            return view(request, provider_id)
        except RequestException as error:
            return _failed(request, error)

    return guarded


urlpatterns = [
    path("<provider_id>/login/", require_POST(_reporting_outages(views.login)), name="openid_connect_login"),
    path("<provider_id>/login/callback/", _reporting_outages(views.callback), name="openid_connect_callback"),
]
