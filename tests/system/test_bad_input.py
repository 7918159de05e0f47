"""Hostile requests against a real server whose memory and cpu time are capped."""

import gzip
import io
import resource
import zipfile

import pytest

from tests.support.objects import manifest
from tests.support.processes import Laptop

_MEMORY_BYTES, _CPU_SECONDS = 2**30, 60


def zipped(name, megabytes):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w", force_zip64=True) as member,
    ):
        for _ in range(megabytes):
            member.write(bytes(2**20))
    return packed.getvalue()


ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)
)
BODIES = {
    "zip bomb": lambda: zipped("job.yaml", 1200),
    "gzip bomb": lambda: gzip.compress(bytes(2**20)) * 4000,
    "climbing archive": lambda: zipped("../../job.yaml", 1),
    "aliases": lambda: ALIASES + manifest(),
    "nested YAML": lambda: "kind: SparkApplication\nspec: " + "[" * 10**6,
    "nested JSON": lambda: '{"conf":' * 10**6,
    "nested script": lambda: "spark-submit " + "$(" * 10**5,
    "doubling variables": lambda: "A=aaaa\n" + "A=$A$A\n" * 60 + "spark-submit --name $A a.py",
}


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with Laptop(tmp_path_factory.mktemp("capped")) as laptop:
        resource.prlimit(laptop.process.pid, resource.RLIMIT_DATA, (_MEMORY_BYTES,) * 2)
        resource.prlimit(laptop.process.pid, resource.RLIMIT_CPU, (_CPU_SECONDS,) * 2)
        laptop.http.ok("POST", "clusters/", json={"name": "prod"})
        laptop.http.ok("POST", "profiles/", json={"key": "a"})
        yield laptop.http


@pytest.mark.parametrize("name", BODIES)
def test_it_is_refused_on_every_route_that_reads_files(http, name):
    body = BODIES[name]()
    for route in ("size/", "check/", "profiles/import/", "clusters/prod/snapshots/"):
        assert http.post(route, data=body).status_code in (400, 422), route
    upload = http.finished(http.ok("POST", "profiles/1/runs/", data=body))
    assert upload["error"] or [each["status"] for each in upload["results"]] == ["failed"]
