import re
import socket
from io import StringIO

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command
from django.test import Client

from tests.accounts.conftest import PASSWORD, is_signed_in, sign_in

NEW = {"password1": "another long walk", "password2": "another long walk"}


@pytest.fixture
def with_mail(settings):
    settings.EMAIL_HOST = "127.0.0.1"


def ask_for_link(email):
    return Client().post("/account/password/reset/", {"email": email}, follow=True)


def check_that_it_resets_once(text):
    client, link = Client(), re.search(r"/account/password/reset/\S+", text)[0]
    client.post(client.get(link).url, NEW)
    sign_in(client, "ada", NEW["password1"])
    assert is_signed_in(client)
    assert "has been used" in Client().get(link, follow=True).text


def test_changing_a_password_needs_the_old_one_and_signs_other_browsers_out(ada, client):
    other = Client()
    for browser in (client, other):
        sign_in(browser, "ada")
    assert client.post("/account/password/", {"oldpassword": "wrong", **NEW}).status_code == 200
    assert is_signed_in(other)
    assert client.post("/account/password/", {"oldpassword": PASSWORD, **NEW}).url == "/account/"
    assert is_signed_in(client)
    assert not is_signed_in(other)


def test_a_mailed_link_resets_the_password_once(ada, with_mail, mailoutbox):
    ask_for_link("Ada@example.org")
    [mail] = mailoutbox
    assert mail.to == ["ada@example.org"]
    assert '"ada"' in mail.body
    check_that_it_resets_once(mail.body)


def test_an_unknown_address_gets_the_same_answer_and_no_mail(db, with_mail, mailoutbox):
    assert "a link is on its way" in ask_for_link("nobody@example.org").text
    assert mailoutbox == []


def test_one_address_cannot_be_flooded(ada, with_mail, mailoutbox):
    assert [ask_for_link(ada.email).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert len(mailoutbox) == 3


def test_after_a_change_of_address_only_the_new_one_gets_links(ada, client, with_mail, mailoutbox):
    EmailAddress.objects.create(user=ada, email=ada.email, primary=True)
    client.force_login(ada)
    assert "valid email" in client.post("/account/email/", {"email": "nonsense"}).text
    client.post("/account/email/", {"email": "New@example.org"})
    ask_for_link("ada@example.org")
    ask_for_link("new@example.org")
    assert [mail.to for mail in mailoutbox] == [["new@example.org"]]


def test_a_mail_server_that_is_down_is_reported(ada, with_mail, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = deaf.getsockname()[1]
        page = ask_for_link(ada.email).text
    assert "mail server" in page
    assert "on its way" not in page


def test_without_mail_the_page_names_the_command_whose_link_works_once(ada, mailoutbox):
    assert "citesift reset_password" in ask_for_link(ada.email).text
    assert mailoutbox == []
    call_command("reset_password", "ada", stdout=(printed := StringIO()))
    check_that_it_resets_once(printed.getvalue())
    with pytest.raises(CommandError, match="no user 'bob'"):
        call_command("reset_password", "bob")
