import io
import zipfile

import yaml
from playwright.sync_api import expect

from tests.support.browser import downloaded, serious_violations, settled
from tests.support.objects import manifest, namespace, quota


def test_a_data_engineer_answers_an_oom_kill_within_8gi(page):
    page.goto("/")
    page.get_by_label("Job", exact=True).fill(manifest())
    page.get_by_label("My job died").fill("etl-1a2b-exec-2   0/1   OOMKilled   0   12m")
    expect(page.get_by_role("heading", name="The executor ran out of overhead")).to_be_visible()
    expect(page.locator("#executor .fill-overhead.segment-lit")).to_be_visible()
    settled(page)
    assert serious_violations(page) == []

    page.get_by_role("button", name="Make this change").click()
    expect(page.locator("#executor .pod-size b")).to_have_text("6656Mi")
    expect(page.get_by_label("the pod size")).to_be_checked()
    page.get_by_label("Executor pod memory in MiB").fill("8192")
    expect(page.locator("#executor .pod-size b")).to_have_text("8192Mi")

    text = downloaded(page, page.get_by_role("button", name="Download").first)
    assert text == manifest(memory="5632m") + "    memoryOverhead: 2560m\n"


def test_a_platform_engineer_finds_the_jobs_that_do_not_fit_and_fits_one(
    page, server, control_plane
):
    control_plane.create(namespace("stories"), quota("stories", {"requests.memory": "100Gi"}))
    (server.folder / "kubeconfig").write_bytes(control_plane.kubeconfig.read_bytes())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for count in range(1, 31):
            archive.writestr(
                f"jobs/{count}.yaml", manifest(f"job-{count}", instances=count, namespace="stories")
            )

    page.goto("/")
    page.get_by_role("link", name="import your manifests").click()
    page.get_by_label("Files, or an archive").set_input_files(
        {"name": "jobs.zip", "mimeType": "application/zip", "buffer": packed.getvalue()}
    )
    page.get_by_role("button", name="Import jobs").click()
    expect(page.get_by_role("heading", name="30 created")).to_be_visible()
    assert serious_violations(page) == []

    page.get_by_role("link", name="Clusters").click()
    page.locator("#connect").get_by_label("Name", exact=True).fill("prod")
    page.locator("#connect").get_by_label("Namespaces").fill("stories")
    page.get_by_role("button", name="Connect").click()
    expect(page.get_by_role("heading", name="prod ok")).to_be_visible()
    assert serious_violations(page) == []

    # 100Gi holds the driver's 1433Mi and 17 executors of 5734Mi.
    page.get_by_role("link", name="Namespaces").last.click()
    page.get_by_role("link", name="stories").click()
    expect(page.get_by_text("13 do not fit now")).to_be_visible()
    assert serious_violations(page) == []

    page.get_by_role("link", name="stories/job-20", exact=True).click()
    expect(page.locator("#fit")).to_contain_text("Only 17 of 20 executors start.")
    page.get_by_role("button", name="Propose changes").click()
    page.get_by_role("button", name="Apply proposal 1").click()
    expect(page.locator("#fit .badge-good")).to_be_visible()
    assert serious_violations(page) == []
    page.get_by_role("button", name="Save…").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("as revision 2")).to_be_visible()
    page.goto("/jobs/?verdict=not-fitting")
    expect(page.locator("tbody tr")).to_have_count(12)


def test_a_lead_staggers_ten_nightly_jobs_and_downloads_their_quota(page, server):
    for number in range(10):  # 24369Mi each
        fields = {
            "source": manifest(f"nightly-{number}", instances=4),
            "schedule": "0 2 * * *",
            "duration_minutes": 45,
        }
        server.http.ok("POST", "profiles/", json=fields)
    page.goto("/jobs/")
    page.get_by_label("Tick all on this page").check()
    page.get_by_role("button", name="Plan", exact=True).click()
    page.get_by_label("Name", exact=True).fill("Nights")
    page.get_by_label("Quota of memory").fill("100Gi")
    page.get_by_role("button", name="Create the plan").click()
    expect(page.get_by_text("Overflow at 02:00 to 02:45")).to_be_visible()
    assert serious_violations(page) == []

    page.get_by_role("button", name="Stagger them").click()
    expect(page.get_by_text("All of it fits.")).to_be_visible()
    expect(page.get_by_text("Overflow at")).to_have_count(0)
    page.get_by_role("button", name="Pick EKS m6i.4xlarge").click()
    expect(page.locator(".tiles")).to_contain_text("EKS m6i.4xlarge")
    assert serious_violations(page) == []

    wanted = yaml.safe_load(downloaded(page, page.get_by_role("link", name="Download the quota")))
    assert wanted["spec"]["hard"] == {"requests.memory": "115Gi"}  # four jobs, and a fifth more
