"""Sign-up is closed, except to a visitor who opened the set-up link or an invitation."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import User
from accounts.tokens import digest

SETUP = "setup"
SETUP_TIME = timedelta(hours=1)

# The app that keeps invitations adds a check here, so that one withdrawn or used meanwhile admits nobody.
invitation_checks: list[Callable[[HttpRequest], bool]] = []


def allow_signup(request: HttpRequest, until: datetime) -> None:
    """Let this visitor make an account. The invitation in `request.session["invitation"]` makes only one."""
    request.session["signup"] = {"until": until.timestamp(), "setup": False}


def setup_path() -> str | None:
    """The link that makes the administrator, while there is none."""
    return reverse("setup", args=[_setup_key()]) if awaits_administrator() else None


def allow_setup(request: HttpRequest, key: str) -> bool:
    if not (constant_time_compare(key, _setup_key()) and awaits_administrator()):
        return False
    request.session["signup"] = {"until": (timezone.now() + SETUP_TIME).timestamp(), "setup": True}
    return True


def admission(request: HttpRequest) -> str | None:
    """What entitles this visitor to an account, in the form that `User.admission` keeps."""
    permit = request.session.get("signup")
    if not permit or permit["until"] < timezone.now().timestamp():
        return None
    if permit["setup"]:
        return SETUP if awaits_administrator() else None
    if "invitation" not in request.session or not all(check(request) for check in invitation_checks):
        return None
    invitation = digest(str(request.session["invitation"]))
    return None if User.objects.filter(admission=invitation).exists() else invitation


def awaits_administrator() -> bool:
    return not User.objects.filter(Q(is_superuser=True) | Q(admission=SETUP)).exists()


def _setup_key() -> str:
    return salted_hmac("accounts.setup", SETUP, algorithm="sha256").hexdigest()[:32]
