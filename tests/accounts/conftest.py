import pytest

from accounts.models import User

PASSWORD = "a long walk home"


@pytest.fixture
def ada(db):
    return User.objects.create_user("ada", "ada@example.org", PASSWORD)


def sign_in(client, username, password=PASSWORD, **headers):
    return client.post("/account/sign-in/", {"login": username, "password": password}, **headers)


def sign_up(client, username, password=PASSWORD):
    return client.post(
        "/account/sign-up/", {"username": username, "password1": password, "password2": password}
    )


def is_signed_in(client):
    return client.get("/account/").status_code == 200
