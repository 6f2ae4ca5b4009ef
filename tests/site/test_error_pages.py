import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.views import defaults

from citesift.uploads import MAX_BODY_BYTES

pytestmark = pytest.mark.django_db


def test_an_unknown_address_says_what_may_be_wrong(client):
    response = client.get("/no-such-page/")
    assert response.status_code == 404
    assert "not a member" in response.text


def test_an_unknown_host_names_the_setting(client):
    response = client.get("/account/", headers={"host": "other.example.org"})
    assert response.status_code == 400
    assert "CITESIFT_URL" in response.text


def test_a_form_without_its_token_says_to_reload():
    response = Client(enforce_csrf_checks=True).post("/account/sign-in/")
    assert response.status_code == 403
    assert "reload the page" in response.text


def test_a_refusal_gives_its_reason_as_text(rf):
    assert (
        "Not &lt;yours&gt;" in defaults.permission_denied(rf.get("/"), PermissionDenied("Not <yours>")).text
    )


def test_the_page_for_a_crash_needs_no_database(rf, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert "Something went wrong" in defaults.server_error(rf.get("/")).text


@pytest.mark.parametrize(
    ("path", "kind"), [("/account/", "text/html"), ("/api/v1/archives", "application/json")]
)
def test_a_body_past_the_limit_is_refused_unread(client, path, kind):
    response = client.post(path, CONTENT_LENGTH=str(MAX_BODY_BYTES + 1))
    assert response.status_code == 413
    assert response["Content-Type"].startswith(kind)
    assert "2 GB" in response.text
