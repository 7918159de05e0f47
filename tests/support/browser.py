"""Real Chromium, with no way out of this machine."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.programs import program, tool_folder

_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=60_000)


@contextmanager
def chromium():
    executable = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=_FLAGS)
        yield browser
        browser.close()


def settled(page):
    expect(page.locator("[aria-busy], [data-poll]")).to_have_count(0)


def downloaded(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path().read_bytes().decode()


def serious_violations(page):
    axe = tool_folder("node/node_modules/axe-core", "npm's axe-core") / "axe.min.js"
    page.evaluate(axe.read_text())
    return [
        (each["id"], [node["html"][:120] for node in each["nodes"][:3]])
        for each in page.evaluate("axe.run()")["violations"]
        if each["impact"] in ("serious", "critical")
    ]
