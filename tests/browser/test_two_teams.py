"""Two teams share a real control plane, and then an uploaded cluster, through the pages."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import serious_violations
from tests.support.forms import listing
from tests.support.objects import manifest, namespace, node, quota
from tests.support.processes import PASSWORD, Laptop


@pytest.fixture
def server(tmp_path):
    with Laptop(tmp_path, has_login=True) as laptop:
        for name, team in (("ann", "etl"), ("bob", "ml")):
            laptop.http.ok("POST", "teams/", json={"name": team})
            laptop.http.ok("POST", "users/", json={"username": name, "password": PASSWORD})
            member = {"username": name, "role": "editor"}
            laptop.http.ok("POST", f"teams/{team}/members/", json=member)
        yield laptop
        assert " ERROR " not in laptop.log, laptop.log


def log_in(page, name, path):
    page.context.clear_cookies()
    page.goto(path)
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.locator(".top-menu summary")).to_have_text(name)


def test_each_team_sees_its_grant_of_a_cluster_connected_and_refreshed_on_the_page(
    page, server, control_plane
):
    for name in ("granted-etl", "granted-ml"):
        control_plane.create(namespace(name), quota(name, {"pods": "9"}))
    (server.folder / "kubeconfig").write_bytes(control_plane.kubeconfig.read_bytes())
    for name in ("granted-etl", "granted-ml"):
        server.http.ok("POST", "profiles/", json={"team": "ml", "source": manifest(namespace=name)})

    log_in(page, "root", "/clusters/")
    form = page.locator("#connect")
    form.get_by_label("Name", exact=True).fill("prod")
    form.locator("[name=team]").select_option("etl")
    expect(form.locator(":invalid")).to_have_attribute("name", "grant")
    form.get_by_label("may see").select_option("named")
    form.locator("[name=granted]").fill("granted-etl")
    form.get_by_role("button", name="Connect").click()
    expect(page.get_by_role("heading", name="prod ok")).to_be_visible()
    assert serious_violations(page) == []
    page.goto("/teams/")
    page.locator("#team-ml").get_by_label("Namespace").fill("granted-ml")
    page.locator("#team-ml").get_by_role("button", name="Grant").click()
    expect(page.locator("#team-ml code")).to_have_text("prod/granted-ml")
    assert serious_violations(page) == []
    server.http.ok("POST", "profiles/aim/", json={"cluster": "prod"})
    verdicts = [
        server.http.ok("GET", f"profiles/{each['id']}/")["result"]["fit"]["verdict"]
        for each in server.http.ok("GET", "profiles/")["results"]
    ]
    assert verdicts == ["unknown", "fits"]

    log_in(page, "ann", "/namespaces/")
    expect(page.locator("tbody th")).to_have_text(["granted-etl"])
    assert page.request.get("/namespaces/prod/granted-ml/").status == 404

    log_in(page, "bob", "/clusters/")
    smaller = '{"spec": {"hard": {"pods": "2"}}}'
    control_plane.kubectl("patch", "quota", "compute", "-n", "granted-ml", "-p", smaller)
    with page.expect_navigation():
        page.get_by_role("button", name="Refresh").click()
    expect(page.get_by_role("heading", name="prod ok")).to_be_visible()
    page.goto("/namespaces/")
    expect(page.locator("tbody th")).to_have_text(["granted-ml"])
    page.get_by_role("link", name="granted-ml").click()
    expect(page.get_by_text("1 does not fit now")).to_be_visible()


def test_an_editor_keeps_a_quota_and_removes_the_cluster_knowing_its_jobs(page, server):
    server.http.ok("POST", "profiles/", json={"team": "etl", "source": manifest(namespace="etl")})
    log_in(page, "ann", "/clusters/")
    form = page.locator("#upload")
    form.get_by_label("Name", exact=True).fill("staging")
    form.get_by_label("etl may see").select_option("all")
    form.get_by_label("Or their text").fill(listing(quota("etl", {"pods": "1"})))
    form.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("The team etl sees every namespace in it.")).to_be_visible()

    page.get_by_text("Upload a newer snapshot").click()
    form = page.locator("form[action$='/upload/']")
    files = [
        {"name": f"{name}.json", "mimeType": "text/plain", "buffer": listing(node(name)).encode()}
        for name in "ab"
    ]
    form.get_by_label("Files").set_input_files(files)
    form.get_by_role("button", name="Upload").click()
    expect(form.get_by_role("alert")).to_contain_text("lacks the quota compute of etl")
    page.errors.clear()  # The browser logs the 409.
    form.get_by_label("Keep or drop").select_option("keep")
    form.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("1 namespace and 2 nodes")).to_be_visible()

    page.get_by_role("link", name="Remove the cluster").click()
    expect(page.get_by_role("link", name="etl/etl")).to_be_visible()
    assert serious_violations(page) == []
    page.get_by_role("button", name="Remove the cluster").click()
    expect(page.get_by_text("That leaves 1 job with no cluster.")).to_be_visible()


def test_two_clicks_make_one_token(page, server):
    log_in(page, "ann", "/tokens/")
    page.get_by_label("Name", exact=True).fill("ci")
    page.get_by_role("button", name="Make the token").click()
    expect(page.locator("#secret")).to_be_visible()
    page.get_by_role("button", name="Make the token").click()
    expect(page.get_by_text("You have made this token already.")).to_be_visible()
    page.errors.clear()  # The browser logs the 409.
    expect(page.locator("#secret")).to_be_visible()
    expect(page.locator("tbody tr")).to_have_count(1)
