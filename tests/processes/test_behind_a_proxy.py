"""The test plays the proxy, by sending what one would."""

import re
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

PUBLIC = "https://onmission.example"
MANAGE = Path(__file__).parents[2] / "manage.py"


def send(server, path, form=None, source="127.0.0.1", **headers):
    headers = {"Host": "onmission.example", "Content-Type": "application/x-www-form-urlencoded"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    connection = HTTPConnection(urlsplit(server.url).netloc, source_address=(source, 0))
    connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response


def test_an_https_address_passes_djangos_deployment_check(onmission):
    def check(**settings):
        command = [sys.executable, MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
        return subprocess.run(
            command, env=onmission.env | settings, cwd=onmission.folder, capture_output=True
        )

    assert check(ONMISSION_PUBLIC_URL=PUBLIC).returncode == 0
    assert b"SESSION_COOKIE_SECURE" in check().stderr


@pytest.mark.parametrize("name", ["ONMISSION_PUBLIC_URL", "ONMISSION_TRUSTED_PROXY"])
def test_a_setting_that_makes_no_sense_is_named(onmission, name):
    onmission.env[name] = "onmission.example"
    refused = onmission.run("export")
    assert (refused.returncode, refused.stderr.split()[0]) == (2, name)


@pytest.mark.skipif(sys.platform != "linux", reason="Needs a second loopback address")
def test_only_the_proxy_is_believed_and_plain_http_is_sent_on_without_a_loop(onmission):
    onmission.env["ONMISSION_PUBLIC_URL"] = PUBLIC
    server = onmission.serve()
    assert send(server, "/flags/?a=1", X_Forwarded_Proto="http").headers["Location"] == f"{PUBLIC}/flags/?a=1"
    assert send(server, "/healthz", X_Forwarded_Proto="http").status == 200
    assert send(server, "/accounts/login/", Host="elsewhere.example").status == 400
    page = send(server, "/accounts/login/")
    assert page.status == 200
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert "Secure" in page.headers["Set-Cookie"]
    csrf = re.search("csrftoken=(\\w+)", page.headers["Set-Cookie"])

    def guess(client, source="127.0.0.1", origin=PUBLIC):
        form = {"username": "boss", "password": "wrong", "csrfmiddlewaretoken": csrf[1]}
        sent = {"Cookie": csrf[0], "Origin": origin, "X_Forwarded_For": client}
        return send(server, "/accounts/login/", form, source, **sent).status

    assert guess("192.0.2.1", origin="https://elsewhere.example") == 403
    # What stands before the proxy's own entry came from the client.
    assert [guess(f"198.51.100.{n}, 192.0.2.1") for n in range(6)] == [200] * 5 + [429]
    assert guess("192.0.2.2") == 200
    assert [guess(f"198.51.100.{n}", source="127.0.0.2") for n in range(6)] == [200] * 5 + [429]
