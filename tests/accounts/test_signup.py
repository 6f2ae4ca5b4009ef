from datetime import timedelta

import pytest
from django.test import Client, RequestFactory
from django.utils import timezone

from accounts import signup
from accounts.models import User
from tests.accounts.conftest import is_signed_in, sign_up

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def checks(monkeypatch):
    """The invitations here belong to no review."""
    monkeypatch.setattr(signup, "invitation_checks", [])
    return signup.invitation_checks


def invited(invitation="first", valid_for=timedelta(hours=1)):
    client, request = Client(), RequestFactory().get("/")
    request.session = client.session
    request.session["invitation"] = invitation
    signup.allow_signup(request, timezone.now() + valid_for)
    request.session.save()
    return client


def usernames():
    return sorted(User.objects.values_list("username", flat=True))


def test_a_stranger_who_comes_first_gets_no_account(client):
    assert client.get("/setup/guessed/").status_code == 403
    assert sign_up(client, "stranger").status_code == 403
    assert usernames() == []


def test_the_sign_in_page_does_not_give_the_setup_link_away(client):
    page = client.get("/account/sign-in/").text
    assert "not set up yet" in page
    assert signup.setup_path() not in page


def test_the_setup_link_makes_one_administrator():
    link, first, second = signup.setup_path(), Client(), Client()
    for client in (first, second):
        assert "Create your account" in client.get(link, follow=True).text
    sign_up(first, "ada")
    assert is_signed_in(first)
    assert User.objects.get().is_superuser
    assert sign_up(second, "bob").status_code == 403
    assert Client().get(link).status_code == 403
    assert signup.setup_path() is None


def test_an_ordinary_user_does_not_use_up_the_setup_link(ada, client):
    client.get(signup.setup_path())
    sign_up(client, "bob")
    assert User.objects.get(is_superuser=True).username == "bob"


def test_an_invitation_makes_one_ordinary_account():
    first, second = invited(), invited()
    sign_up(first, "ada")
    assert sign_up(second, "bob").status_code == 403
    sign_up(invited("another"), "cyd")
    assert usernames() == ["ada", "cyd"]
    assert not User.objects.filter(is_superuser=True).exists()


def test_the_loser_of_a_race_for_one_link_is_refused(monkeypatch):
    sign_up(invited(), "ada")
    # The second request looked before the first had committed.
    monkeypatch.setattr(signup, "admission", lambda request: User.objects.get(username="ada").admission)
    assert sign_up(invited(), "bob").status_code == 403
    assert usernames() == ["ada"]


def test_an_expired_invitation_admits_nobody():
    assert sign_up(invited(valid_for=timedelta(seconds=-1)), "ada").status_code == 403


def test_an_invitation_withdrawn_after_it_was_opened_admits_nobody(checks):
    client = invited()
    checks.append(lambda request: request.session["invitation"] != "first")
    assert sign_up(client, "ada").status_code == 403


def test_a_weak_password_or_a_taken_name_does_not_use_up_the_link(ada):
    client = invited()
    assert "too common" in sign_up(client, "bob", "password").text
    assert "already exists" in sign_up(client, "ADA").text
    sign_up(client, "bob")
    assert usernames() == ["ada", "bob"]
