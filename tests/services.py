"""Fixtures with real servers. Each skips, and says why, where its program is not installed."""

import ssl
import subprocess
import tempfile
from email import message_from_bytes, policy
from functools import cache
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Message
from aiosmtpd.smtp import AuthResult

from benchmarks.daemons import MissingProgram, Postgres, Redis, free_port
from benchmarks.sites import LocalSite


def installed(daemon):
    try:
        return daemon()
    except MissingProgram as missing:
        pytest.skip(str(missing))


@pytest.fixture(scope="session")
def postgres():
    with installed(Postgres) as server:
        yield server


@pytest.fixture
def redis():
    with installed(Redis) as server:
        yield server


@cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        site = LocalSite(Path(folder))
        site.run("migrate").check_returncode()
        return (site.home / "citesift.sqlite3").read_bytes()


def migrated(site):
    """Spares a new local site the seconds that making its tables takes."""
    site.home.mkdir(exist_ok=True)
    (site.home / "citesift.sqlite3").write_bytes(_empty_database())
    return site


@pytest.fixture
def local_site(tmp_path):
    with migrated(LocalSite(tmp_path / "local")) as site:
        yield site
    print(site.log)  # shown if the test failed


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """With its key. It names 127.0.0.1, and is signed by itself."""
    key, public = (tmp_path_factory.mktemp("tls") / name for name in ("key.pem", "certificate.pem"))
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", public], check=True, capture_output=True)
    public.write_text(public.read_text() + key.read_text())
    return public


@pytest.fixture(scope="module")
def mail_server(certificate):
    """It takes mail only after STARTTLS and a password, as institutions' servers do. See its `received`."""

    class Inbox(Message):
        def handle_message(self, message):
            server.received.append(message_from_bytes(message.as_bytes(), policy=policy.default))

    def check(server, session, envelope, mechanism, given):
        return AuthResult(
            success=(given.login, given.password) == (b"citesift", b"mail password"), handled=False
        )

    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate)
    rules = {"tls_context": tls, "require_starttls": True, "auth_required": True, "authenticator": check}
    server = Controller(Inbox(), "127.0.0.1", free_port(), server_hostname="localhost", **rules)
    server.received = []
    server.variables = {
        "CITESIFT_MAIL_HOST": "127.0.0.1",
        "CITESIFT_MAIL_PORT": str(server.port),
        "CITESIFT_MAIL_USER": "citesift",
        "CITESIFT_MAIL_PASSWORD": "mail password",
        "SSL_CERT_FILE": str(certificate),
    }
    server.start()
    yield server
    server.stop()
