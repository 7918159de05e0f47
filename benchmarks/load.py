"""gunicorn and PostgreSQL under load, with login on and every request's token looked up.

python -m benchmarks.load [SECONDS]
"""

import http.client
import json
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.objects import manifest, quota
from tests.support.processes import Installation, kill

CLIENTS = 50


def job(number):
    """No two are the same."""
    wanted = {
        "pod_memory": f"{2000 + number}Mi",
        "cpu_limit": str(1 + number % 8),
        "instances": 1 + number % 40,
    }
    stated = {
        "spark.executor.memory": f"{1000 + number}m",
        "spark.executor.cores": str(1 + number % 8),
    }
    basics = {
        "name": f"job-{number}",
        "language": ("jvm", "python")[number % 2],
        "driver": {"pod_memory": "2Gi"},
    }
    return basics | ({"executor": wanted} if number % 3 else {"conf": stated})


class Client:
    """One kept-alive connection, with as little work of its own as the standard library allows."""

    def __init__(self, site):
        self._connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)
        self._headers = {"Authorization": f"Bearer {site.token}"}

    def send(self, method, path, body=None):
        began = time.perf_counter()
        self._connection.request(method, path, body, self._headers)
        response = self._connection.getresponse()
        response.read()
        return response.status, time.perf_counter() - began


def encoded(data):
    return json.dumps(data).encode()


def against_healthz(site):
    client, probes, calls = Client(site), [], []
    for number in range(3000):
        probes.append(client.send("GET", "/healthz"))
        calls.append(client.send("POST", "/api/v1/size/", encoded(job(number))))
    assert {status for status, _ in probes + calls} == {200}
    probe, call = (statistics.median(seconds for _, seconds in each) for each in (probes, calls))
    print(
        f"/healthz {probe * 1000:.2f} ms, size with a token {call * 1000:.2f} ms: "
        f"{call / probe:.1f} times"
    )


def batches(site):
    client, bodies = (
        Client(site),
        [encoded([job(start + n) for n in range(1000)]) for start in range(3000, 23_000, 1000)],
    )
    answers = [client.send("POST", "/api/v1/size/", body) for body in bodies]
    assert {status for status, _ in answers} == {200}
    print(
        f"batches on one core: {1000 * len(bodies) / sum(seconds for _, seconds in answers):,.0f} "
        "distinct jobs a second"
    )


def crowd(site, seconds):
    def work(index):
        client, deadline, answers = Client(site), time.monotonic() + seconds, []
        while time.monotonic() < deadline:
            number = index * 1000 + len(answers)
            requests = [
                ("POST", "/api/v1/size/", encoded(job(number) | {"target": {"cluster": "prod"}}))
            ] * 6
            requests += [("POST", "/api/v1/check/?cluster=prod", manifest().encode())] * 2
            requests += [
                ("GET", "/api/v1/profiles/?page_size=10"),
                (
                    "POST",
                    "/api/v1/profiles/import/",
                    manifest(f"job-{index}", f"{1000 + number}m").encode(),
                ),
            ]
            answers.append(client.send(*requests[number % 10]))
        return answers

    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = [each for own in pool.map(work, range(CLIENTS)) for each in own]
    p95 = statistics.quantiles([took for _, took in answers], n=20)[-1]
    statuses = dict(Counter(status for status, _ in answers))
    print(
        f"{CLIENTS} clients for {seconds} s: statuses {statuses}, {len(answers) / seconds:.0f} a "
        f"second, 95th percentile {p95 * 1000:.0f} ms"
    )


def main(seconds=60):
    # All clients have one address here, and would be taken for a flood.
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder), SPARKGAUGE_REQUESTS_PER_MINUTE=10**7) as site,
    ):
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cores)})  # for the server, which inherits it
        process, api = site.start_web()
        os.sched_setaffinity(0, cores)
        against_healthz(site)
        batches(site)
        api.ok("POST", "clusters/", json={"name": "prod"})
        api.ok(
            "POST", "clusters/prod/snapshots/", json=quota("analytics", {"requests.memory": "1Ti"})
        )
        kill(process)
        site.start_web(workers=2)
        crowd(site, seconds)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
