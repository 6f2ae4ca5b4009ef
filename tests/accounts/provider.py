"""A small OpenID Connect provider on loopback, which signs in whoever `person` names."""

import hashlib
import json
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT_ID, CLIENT_SECRET = "citesift", "a secret that the two servers share"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, provider = urlsplit(self.path), self.server
        if url.path == "/authorize":
            provider.asked = dict(parse_qsl(url.query))
            outcome = {"code": "code"} if provider.person else {"error": "access_denied"}
            query = urlencode({**outcome, "state": provider.asked["state"]})
            self.reply(302, {}, Location=f"{provider.asked['redirect_uri']}?{query}")
        elif url.path == "/userinfo":
            name = provider.person
            self.reply(200, {"sub": name, "preferred_username": name, "email": "shared@example.org"})
        else:
            endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            endpoints["userinfo_endpoint"] = "userinfo"
            self.reply(
                200, {"issuer": provider.url} | {k: f"{provider.url}/{v}" for k, v in endpoints.items()}
            )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = (
            urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        )
        if (form["client_secret"], proof) != (CLIENT_SECRET, self.server.asked["code_challenge"]):
            return self.reply(401, {"error": "invalid_client"})
        claims = {
            "iss": self.server.url,
            "aud": CLIENT_ID,
            "sub": self.server.person,
            "exp": time.time() + 60,
        }
        return self.reply(200, {"access_token": "access", "id_token": jwt.encode(claims, CLIENT_SECRET)})

    def reply(self, status, body, **headers):
        self.send_response(status)
        for header in {"Content-Type": "application/json", **headers}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@contextmanager
def running_provider():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
