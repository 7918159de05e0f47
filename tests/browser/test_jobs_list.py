import csv
import io

from playwright.sync_api import expect

from tests.support.browser import downloaded, serious_violations
from tests.support.objects import manifest


def store_jobs(server, count):
    text = "---\n".join(manifest(f"job-{number:02}") for number in range(count))
    server.http.ok("POST", "profiles/import/", data=text)


def test_ticks_last_through_pages_and_filters(page, server):
    store_jobs(server, 52)
    page.goto("/jobs/")
    page.get_by_label("Tick analytics/job-00").check()
    page.get_by_role("link", name="Next").click()
    page.get_by_label("Tick analytics/job-51").check()
    page.get_by_label("Search").fill("job-2")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("[data-ticked]")).to_contain_text("2 ticked")
    assert serious_violations(page) == []
    rows = csv.DictReader(io.StringIO(downloaded(page, page.get_by_role("button", name="CSV"))))
    assert [row["key"] for row in rows] == ["analytics/job-00", "analytics/job-51"]

    page.get_by_role("button", name="Compare two").click()
    expect(page.get_by_role("heading", name="Side by side")).to_be_visible()
    page.go_back()
    page.get_by_role("button", name="Untick all").click()
    expect(page.get_by_text("or else all 10")).to_be_visible()


def test_setting_the_cluster_of_all_jobs_asks_first(page, server):
    store_jobs(server, 3)
    server.http.ok("POST", "clusters/", json={"name": "prod"})
    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message))
    page.goto("/jobs/")
    page.get_by_label("Tick analytics/job-01").check()
    page.get_by_role("button", name="Set cluster").click()
    expect(page.get_by_text("1 now judged against prod.")).to_be_visible()
    assert questions == []
    page.get_by_role("button", name="Untick all").click()
    page.get_by_role("button", name="Set cluster").click()
    expect(page.get_by_text("3 now judged against prod.")).to_be_visible()
    assert questions == ["No job is ticked. Set the cluster of all 3?"]
