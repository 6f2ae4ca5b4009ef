import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Token, User
from accounts.tokens import create_token, user_for_token


def token_command(*arguments):
    call_command("token", *arguments, stdout=(printed := StringIO()))
    return printed.getvalue().splitlines()[-1]


def test_a_token_names_its_user_and_what_is_stored_does_not(ada):
    token = create_token(ada, "script")
    assert user_for_token(token) == ada
    assert token not in str(Token.objects.values().get())
    for wrong in ("", token[:-1], Token.objects.get().digest):
        assert user_for_token(wrong) is None


def test_the_tokens_of_a_user_who_is_switched_off_stop_working(ada):
    token = create_token(ada, "script")
    User.objects.update(is_active=False)
    assert user_for_token(token) is None


def test_the_account_page_shows_a_token_once_and_revokes_it(ada, client):
    client.force_login(ada)
    token = re.search(r"citesift_[\w-]+", client.post("/account/tokens/", {"name": "<b>R</b>"}).text)[0]
    assert user_for_token(token) == ada
    page = client.get("/account/").text
    assert "&lt;b&gt;R&lt;/b&gt;" in page
    assert token not in page
    client.post(f"/account/tokens/{Token.objects.get().id}/revoke/")
    assert user_for_token(token) is None


def test_nobody_can_revoke_anothers_token(ada, client):
    token = create_token(ada, "script")
    client.force_login(User.objects.create_user("bob"))
    assert client.post(f"/account/tokens/{Token.objects.get().id}/revoke/").status_code == 404
    assert user_for_token(token) == ada


def test_the_command_makes_a_user_only_when_asked_and_only_once(db):
    with pytest.raises(CommandError, match="--create"):
        token_command("bob")
    bob = user_for_token(token_command("bob", "--create"))
    assert not bob.is_superuser
    assert not bob.has_usable_password()
    assert user_for_token(token_command("Bob", "--create")) == user_for_token(token_command("bob")) == bob


def test_the_command_refuses_a_name_that_could_not_sign_up(db):
    with pytest.raises(CommandError, match="cannot be a username"):
        token_command("two words", "--create")
