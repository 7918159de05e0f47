"""A browser and a program reach the server through a proxy that ends TLS."""

import pytest
from playwright.sync_api import expect

from tests.support.certificates import self_signed
from tests.support.processes import PASSWORD, Http, Installation
from tests.support.tls_proxy import TlsProxy


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The server as seen through the proxy, and as seen from behind it."""
    folder = tmp_path_factory.mktemp("https")
    certificate, key = self_signed(folder)
    # gunicorn would itself believe a proxy on loopback, which an ingress is not.
    settings = {"SPARKGAUGE_PROXIES": 1, "FORWARDED_ALLOW_IPS": ""}
    with (
        TlsProxy(certificate, key) as proxy,
        Installation(folder, SPARKGAUGE_URL=proxy.url, **settings) as installation,
    ):
        proxy.upstream_port = installation.port
        outside = Http(proxy.url, installation.token)
        outside.verify = str(certificate)
        yield outside, installation.start_web()[1]


def test_someone_logs_in_and_posts_a_form_with_secure_cookies(browser, site):
    outside, _ = site
    with browser.new_context(base_url=outside.url, ignore_https_errors=True) as context:
        page = context.new_page()
        assert "max-age=31536000" in page.goto("/teams/").headers["strict-transport-security"]
        page.get_by_label("User name").fill("root")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.get_by_label("Name of a new team").fill("etl")
        page.get_by_role("button", name="Add a team").click()
        expect(page.get_by_text("Added etl.")).to_be_visible()
        secure = {each["name"] for each in context.cookies() if each["secure"]}
        assert secure >= {"sparkgauge_session", "sparkgauge_csrf"}


def test_links_in_answers_keep_to_https(site):
    outside, _ = site
    for name in ("a", "b"):
        outside.ok("POST", "teams/", json={"name": name})
    assert outside.ok("GET", "teams/?page_size=1")["next"].startswith(outside.url)


def test_plain_http_is_redirected_except_for_probes(site):
    _, inside = site
    assert inside.get("/login/", allow_redirects=False).headers["Location"].startswith("https://")
    assert inside.get("/healthz", allow_redirects=False).status_code == 200
