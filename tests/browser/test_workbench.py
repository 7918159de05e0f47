import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import downloaded, serious_violations, settled
from tests.support.objects import manifest, quota
from tests.support.processes import kill
from tests.support.programs import ROOT

pytestmark = pytest.mark.shared_server

POD_FIELD = "Executor pod memory in MiB"


def paste(page, text):
    page.goto("/")
    page.get_by_label("Job", exact=True).fill(text)
    settled(page)


def enter(page, label, value):
    page.get_by_label(label, exact=True).fill(str(value))
    page.get_by_label(label, exact=True).blur()
    settled(page)


def pod_size(page):
    return page.locator("#executor .pod-size b")


def hold_slider_at(page, pod_mib):
    page.get_by_label("Executor pod memory, slider").evaluate(
        "(it, mib) => { it.value = mib; it.dispatchEvent(new Event('input', {bubbles: true})) }",
        pod_mib,
    )


def test_paste_drag_save_and_download(page):
    paste(page, manifest())
    expect(pod_size(page)).to_have_text("5734Mi")
    heap = page.locator("#executor svg[data-segment=executor-heap] > rect")
    box = page.get_by_label("Executor pod memory, slider").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * 0.32, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 20, middle, steps=15)
    expect(pod_size(page)).to_have_text("16384Mi")
    page.mouse.up()
    settled(page)
    baseline = page.locator("#executor .bar-baseline .fill-heap > rect")
    assert abs(heap.bounding_box()["width"] / baseline.bounding_box()["width"] - 11703 / 4096) < 0.1
    expect(page.locator("#conf")).to_contain_text("11703m was 4g")

    page.get_by_role("button", name="Save…").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved analytics/etl as revision 1.")).to_be_visible()
    text = downloaded(page, page.get_by_role("button", name="Download").first)
    assert text == manifest(memory="11703m") + "    memoryOverhead: 4681m\n"


def test_undo_reset_fix_and_a_link_by_keyboard(page):
    page.goto("/?example=stackable.yaml")
    page.get_by_role("button", name="Fix pod-smaller-than-declared").press("Enter")
    expect(pod_size(page)).to_have_text("8192Mi")
    settled(page)
    page.get_by_label("Executor executors, slider").press("ArrowRight")
    settled(page)
    expect(page.locator("#executor h2")).to_contain_text("5")
    link = page.url
    page.keyboard.press("Control+z")
    expect(page.locator("#executor h2")).to_contain_text("4")
    page.get_by_role("button", name="Reset").press("Enter")
    expect(pod_size(page)).to_have_text("6235Mi")
    page.goto(link)
    expect(pod_size(page)).to_have_text("8192Mi")
    expect(page.get_by_label("Executor executors", exact=True)).to_have_value("5")


def test_the_switch_decides_what_gives_way_and_a_segment_explains_itself(page):
    paste(page, manifest())
    page.get_by_text("Inside the heap").first.click()
    page.locator("#executor svg[data-segment=executor-overhead]").click()
    expect(page.locator("#executor .segments-why:visible")).to_contain_text("0.4 x 4096 = 1638")
    enter(page, "Executor off-heap in MiB", 512)
    expect(pod_size(page)).to_have_text("5734Mi")
    page.get_by_label("the heap", exact=True).check()
    enter(page, "Executor pyspark in MiB", 1000)
    expect(pod_size(page)).to_have_text("6734Mi")
    expect(page.locator("#executor-inside")).to_have_attribute("open", "")


def test_the_heaps_regions_follow_a_slider_whether_open_or_not(page):
    paste(page, manifest())
    page.get_by_label("Executor pod memory, slider").fill("8192")
    page.get_by_text("Inside the heap").first.click()
    expect(page.locator("#executor-inside")).to_contain_text("2221 MiB")
    hold_slider_at(page, 16384)
    expect(page.locator("#executor-inside")).to_contain_text("4562 MiB")


def test_the_side_columns_catch_up_with_a_slider_that_is_still_held(page):
    paste(page, manifest())
    page.evaluate("() => { performance.now = () => 0 }")  # So that every move is a quick one.
    skipped = []
    page.on("request", lambda request: skipped.append(request.post_data_json["skips_sides"]))
    for pod_mib, heap in ((8192, "5852m"), (16384, "11703m")):
        hold_slider_at(page, pod_mib)
        expect(page.locator("#conf")).to_contain_text(heap)
    assert skipped == [False, True, False]


def test_a_job_with_no_pods_never_shows_another_jobs_sliders(page):
    paste(page, manifest(memory="1.5g"))
    expect(page.locator("[data-slider]:visible")).to_have_count(0)
    paste(page, manifest())
    enter(page, "Executor off-heap in MiB", 9000)
    enter(page, "Executor executors", 9)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("Executor executors", exact=True)).to_have_value("2")
    expect(page.get_by_label("Executor off-heap in MiB")).to_have_value("9000")


def test_undo_brings_back_a_what_if_together_with_its_own_job(page):
    paste(page, manifest())
    enter(page, POD_FIELD, 5000)
    page.get_by_label("Job", exact=True).fill(manifest(memory="8g"))
    expect(pod_size(page)).to_have_text("11468Mi")
    page.get_by_role("button", name="Undo").click()
    expect(pod_size(page)).to_have_text("5000Mi")
    expect(page.get_by_label("Job", exact=True)).to_have_value(manifest())


def test_saving_one_form_asks_before_it_loses_anothers_text(page, server):
    server.http.ok("POST", "demo/")
    page.goto("/plans/1/")
    page.get_by_label("Copies of demo-etl/orders-rollup").fill("5")
    with page.expect_event("dialog") as asked:
        page.get_by_role("button", name="Save the settings").click()
    assert "not saved" in asked.value.message


def test_a_dropped_windows_file_comes_back_with_its_line_endings(page, tmp_path):
    original = "\ufeff" + manifest().replace("\n", "\r\n")
    (tmp_path / "etl.yml").write_bytes(original.encode())
    page.goto("/")
    page.get_by_label("Open a file").set_input_files(tmp_path / "etl.yml")
    expect(pod_size(page)).to_have_text("5734Mi")
    enter(page, "Executor executors", 7)
    assert downloaded(page, page.get_by_role("button", name="Download").first) == original.replace(
        "instances: 2", "instances: 7"
    )


def test_the_executor_slider_marks_where_the_quota_runs_out(page, server):
    server.http.ok("POST", "clusters/", json={"name": "prod"})
    server.http.ok("POST", "clusters/prod/snapshots/", json=quota("analytics", {"pods": "10"}))
    paste(page, manifest())
    page.locator("[data-state=cluster]").select_option("prod")
    expect(page.locator(".slider-mark:visible")).to_have_text("room: 9")


def test_a_slow_answer_never_overwrites_a_newer_one(page):
    paste(page, manifest())
    held = []
    page.route(
        "**/workbench/view/", lambda route: route.continue_() if held else held.append(route)
    )
    for mib in ("3000", "9000"):
        page.get_by_label(POD_FIELD).fill(mib)
    page.get_by_label(POD_FIELD).blur()
    page.wait_for_timeout(300)
    held[0].continue_()
    settled(page)
    expect(pod_size(page)).to_have_text("9000Mi")
    expect(page.get_by_label(POD_FIELD)).to_have_value("9000")


def test_a_lost_connection_is_shown_and_the_what_if_outlasts_it(page, server):
    paste(page, manifest())
    kill(server.process)
    page.get_by_label(POD_FIELD).fill("8192")
    expect(page.locator("#offline")).to_be_visible()
    server.serve()
    expect(pod_size(page)).to_have_text("8192Mi")
    expect(page.locator("#offline")).to_be_hidden()
    page.errors.clear()


def test_a_refused_form_keeps_what_was_typed(page, server):
    profile = server.http.ok("POST", "profiles/", json={"source": manifest()})["id"]
    page.goto(f"/jobs/{profile}/")
    page.get_by_label("Tags").fill("nightly")
    page.get_by_label("Schedule").fill("at two")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert").filter(has_text="Schedule: 'at two'")).to_be_visible()
    expect(page.get_by_label("Tags")).to_have_value("nightly")
    page.errors.clear()


def test_an_event_log_gives_peaks_charts_and_advice_in_one_click(page, server):
    profile = server.http.ok("POST", "profiles/", json={"source": manifest(memory="16g")})["id"]
    page.goto(f"/jobs/{profile}/")
    page.get_by_label("Event logs").set_input_files(
        next((ROOT / "tests/eventlog/logs/cache-lzf").iterdir())
    )
    page.get_by_role("button", name="Add runs").click()
    page.get_by_role("link", name="analytics/etl").click()
    expect(page.locator("#executor .bar-peak").first).to_be_attached()
    expect(page.get_by_role("img", name=re.compile("Task slots"))).to_be_visible()
    page.get_by_role("button", name="Apply the advice").click()
    settled(page)
    assert int(pod_size(page).inner_text().removesuffix("Mi")) < 16384
    assert serious_violations(page) == []
