"""From a slider's move to the repaint, and the jobs list and a plan with 10,000 profiles stored.

python -m benchmarks.dashboard_speed
"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.support.browser import chromium
from tests.support.objects import manifest, node, quota
from tests.support.processes import Laptop

PROFILES, NODES, MOVES = 10_000, 200, 300

# Times each move until the frame after the one in which the new pod size is drawn has begun.
_DRAG = """async (moves) => {
  const slider = document.querySelector("[data-slider='executor.pod_memory'] [type=range]");
  const region = document.querySelector("[data-region=executor]");
  const times = [];
  for (let move = 0; move < moves; move++) {
    const began = performance.now();
    slider.value = 2048 + 128 * (move % 100);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((drawn) => new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(drawn));
    }).observe(region, { childList: true, characterData: true, subtree: true }));
    times.push(performance.now() - began);
    if (!region.textContent.includes(`${slider.value}Mi`)) throw new Error("a stale bar");
  }
  return times;
}"""


def report(what, times_ms):
    p95 = statistics.quantiles(times_ms, n=20)[-1]
    print(f"{what}: median {statistics.median(times_ms):.0f} ms, 95th percentile {p95:.0f} ms")


def page_times_ms(http, path):
    times = []
    for _ in range(41):
        began = time.perf_counter()
        assert http.get(path).ok
        times.append((time.perf_counter() - began) * 1000)
    return times[1:]


def store_profiles(http):
    limits = quota("analytics", {"requests.memory": "2Ti", "requests.cpu": "600", "pods": "900"})
    objects = [limits, *(node(f"node-{number}") for number in range(NODES))]
    http.ok(
        "POST", "clusters/", json={"name": "prod", "prices": {"cpu_hour": 0.03, "gib_hour": 0.004}}
    )
    http.ok("POST", "clusters/prod/snapshots/", json={"kind": "List", "items": objects})
    for start in range(0, PROFILES, 1000):
        files = [
            ("file", (f"{n}.yaml", manifest(f"job-{n}", f"{2 + n % 14}g", 1 + n % 20)))
            for n in range(start, start + 1000)
        ]
        http.ok("POST", "profiles/import/?cluster=prod", files=files)
    for number in range(1, 201):
        http.ok(
            "PATCH",
            f"profiles/{number}/",
            json={
                "schedule": f"{number % 4 * 15} {number % 6} * * *",
                "duration_minutes": 20 + number % 70,
            },
        )


def main():
    with tempfile.TemporaryDirectory() as folder, Laptop(Path(folder)) as laptop:
        http = laptop.http
        store_profiles(http)
        for path in ("/healthz", "/jobs/", "/jobs/?q=job-7&verdict=fits&sort=-memory&page=20"):
            report(path, page_times_ms(http, path))
        for count in (20, 200):
            items = [{"profile": number} for number in range(1, count + 1)]
            plan = http.ok(
                "POST", "plans/", json={"name": "p", "items": items, "target": {"cluster": "prod"}}
            )
            report(
                f"a plan of {count} jobs ({plan['result']['verdict']})",
                page_times_ms(http, f"/plans/{plan['id']}/"),
            )
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1440, "height": 1000})
            page.goto(f"{http.url}/?profile=7")
            report(f"slider to repaint, against {NODES} nodes", page.evaluate(_DRAG, MOVES))


if __name__ == "__main__":
    main()
