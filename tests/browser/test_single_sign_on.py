from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.processes import Http, Laptop
from tests.support.programs import free_port, program, tool_folder, wait_for


@pytest.fixture
def server(tmp_path):
    module = tool_folder("node/node_modules/oidc-provider", "npm's oidc-provider") / "lib/index.js"
    node, port = program("node"), free_port()
    client = {
        "SPARKGAUGE_OIDC_CLIENT_ID": "sparkgauge",
        "SPARKGAUGE_OIDC_CLIENT_SECRET": "test-client-secret",
    }
    issuer = f"http://127.0.0.1:{port}"
    with Laptop(
        tmp_path, has_login=True, SPARKGAUGE_OIDC_ISSUER=issuer, NO_PROXY="127.0.0.1", **client
    ) as laptop:
        script, callback = (
            Path(__file__).with_name("oidc_provider.mjs"),
            f"{laptop.http.url}/login/oidc/callback/",
        )
        laptop.start(script, module, port, callback, command=node)
        wait_for(lambda: Http(issuer).answers("/.well-known/openid-configuration"), "the provider")
        yield laptop


def test_someone_from_the_provider_gets_an_account_of_their_own_and_no_team(page, server):
    server.http.ok("POST", "profiles/", json={"key": "etl/nightly"})
    page.goto("/jobs/")
    page.get_by_role("link", name="single sign-on").click()
    page.locator("[name=login]").fill("root")
    page.locator("[name=password]").fill("anything")
    page.get_by_role("button", name="Sign-in").click()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("You are in no team yet")).to_contain_text("root-2")
    assert page.url.endswith("/jobs/")
    expect(page.get_by_text("etl/nightly")).to_have_count(0)

    server.http.ok("POST", "teams/default/members/", json={"username": "root-2", "role": "viewer"})
    page.reload()
    expect(page.get_by_role("link", name="etl/nightly", exact=True)).to_be_visible()
    page.errors[:] = [each for each in page.errors if "404" not in each]  # the provider has no icon


def test_a_callback_that_we_did_not_start_logs_nobody_in(server):
    stranger = Http(server.http.url)
    assert stranger.get("/login/oidc/callback/?code=x&state=y").status_code == 403
    assert stranger.get("profiles/").status_code == 401
