from playwright.sync_api import expect

from tests.planning.plans import sized
from tests.support.browser import serious_violations


def test_a_plan_is_edited_in_two_tabs_and_outlives_a_deleted_job(page, server):
    nightly = {"job": sized(), "schedule": "30 23 * * *", "duration_minutes": 60}
    ids = [server.http.ok("POST", "profiles/", json=nightly | {"key": key})["id"] for key in "abc"]
    page.goto("/plans/")
    page.get_by_label("Name", exact=True).fill("Nights")
    page.get_by_label("Quota of memory").fill("25Gi")
    page.get_by_role("button", name="Create the plan").click()
    expect(page.get_by_text("Overflow at")).to_have_text(["Overflow at 23:30 to 00:30"])

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Minutes a run of a").fill("90")
    with other.expect_navigation():
        other.get_by_role("button", name="Save the jobs").click()
    page.get_by_label("Copies of b").fill("2")
    page.get_by_role("button", name="Save the jobs").click()
    expect(page.get_by_label("Minutes a run of a")).to_have_value("90")
    expect(page.get_by_label("Copies of b")).to_have_value("2")

    other.get_by_label("Copies of b").fill("5")
    other.get_by_role("button", name="Save the jobs").click()
    expect(other.get_by_role("alert").last).to_contain_text("b: Someone has changed this to '2'")

    server.http.ok("DELETE", f"profiles/{ids[1]}/")
    page.reload()
    expect(page.locator(".tiles")).to_contain_text("b was deleted")
    assert serious_violations(page) == []
    page.get_by_role("button", name="Judge the plan as it is now").click()
    expect(page.locator(".tiles")).to_contain_text("All of it fits.")
