"""Where allauth's behaviour is changed."""

import logging
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts import signup
from accounts.models import User

logger = logging.getLogger(__name__)


def signup_closed(request: HttpRequest) -> HttpResponse:
    return render(request, "account/signup_closed.html", status=403)


@contextmanager
def admitting(request: HttpRequest, user: User, *, needs_link: bool = True) -> Iterator[None]:
    """Spend the visitor's link on the user who is saved inside. Of two who race for it, one is refused."""
    user.admission = signup.admission(request)
    user.is_superuser = user.admission == signup.SETUP
    if needs_link and user.admission is None:
        raise ImmediateHttpResponse(signup_closed(request))
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise ImmediateHttpResponse(signup_closed(request)) from None


class AccountAdapter(DefaultAccountAdapter):
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "too_many_login_attempts": "Too many wrong passwords for this account. Try again in five minutes.",
        "username_password_mismatch": "The username or the password is wrong.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        if signup.admission(request) is None:
            raise ImmediateHttpResponse(signup_closed(request))
        return True

    def save_user(self, request: HttpRequest, user: User, form: BaseForm, commit: bool = True) -> User:
        with admitting(request, user):
            return super().save_user(request, user, form, commit)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        # allauth's own key holds the Host header, whose port a guesser could vary to start a new count.
        return unicodedata.normalize("NFKC", credentials.get("username", "")).upper()

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        messages.error(request, "This account has been switched off. Ask whoever runs this server.")
        return redirect("account_login")

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Could not send mail: %s", error)
            messages.error(
                self.request, "The mail server refused the message. Tell whoever runs this server."
            )
            raise ImmediateHttpResponse(redirect("account_reset_password")) from error
