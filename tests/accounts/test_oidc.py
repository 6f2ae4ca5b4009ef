import re

import httpx
import pytest

from benchmarks.sites import LocalSite
from tests.accounts.provider import CLIENT_ID, CLIENT_SECRET, running_provider
from tests.services import migrated

pytestmark = pytest.mark.standalone


@pytest.fixture
def provider():
    with running_provider() as server:
        yield server


def site_for(provider, folder, signup):
    site = LocalSite(
        folder,
        CITESIFT_OIDC_URL=provider.url,
        CITESIFT_OIDC_NAME="Example University",
        CITESIFT_OIDC_CLIENT_ID=CLIENT_ID,
        CITESIFT_OIDC_CLIENT_SECRET=CLIENT_SECRET,
        CITESIFT_OIDC_SIGNUP=signup,
    )
    return migrated(site)


def browser(site):
    return httpx.Client(base_url=site.url, follow_redirects=True, trust_env=False, timeout=60)


def post(client, page, action, **form):
    client.get(page)
    return client.post(action, data={"csrfmiddlewaretoken": client.cookies["csrftoken"], **form})


def through_provider(client, provider, person, page="/account/sign-in/", process="login"):
    provider.person = person
    return post(client, page, "/account/oidc/institution/login/", next="/account/", process=process)


def signed_in_as(response):
    return re.search(r"Signed in as <strong>(.+?)</strong>", response.text)[1]


def test_the_institution_signs_in_those_who_had_a_link_and_nobody_else(provider, tmp_path):
    with site_for(provider, tmp_path, "invited") as site:
        assert "Sign in with Example University" in browser(site).get("/account/sign-in/").text
        assert through_provider(browser(site), provider, "stranger").status_code == 403
        assert "did not succeed" in through_provider(browser(site), provider, None).text

        setup_link = re.search(r"/setup/\w+/", site.log)[0]
        assert signed_in_as(through_provider(browser(site), provider, "ada", setup_link)) == "ada"
        assert browser(site).get(setup_link).status_code == 403
        assert signed_in_as(through_provider(browser(site), provider, "ada")) == "ada"

        provider.shutdown()
        provider.server_close()
        assert "did not succeed" in through_provider(browser(site), provider, "ada").text


def test_an_open_institution_makes_accounts_but_takes_over_none_unless_its_owner_links_it(provider, tmp_path):
    with site_for(provider, tmp_path, "anyone") as site:
        bob, password = browser(site), "a long walk home"
        form = {
            "username": "bob",
            "email": "shared@example.org",
            "password1": password,
            "password2": password,
        }
        post(bob, re.search(r"/setup/\w+/", site.log)[0], "/account/sign-up/", **form)

        assert signed_in_as(through_provider(browser(site), provider, "bob")) != "bob"
        through_provider(bob, provider, "robert", "/account/", process="connect")
        assert signed_in_as(through_provider(browser(site), provider, "robert")) == "bob"
