"""Each target takes any bytes, and may end only in success or in an exception that it declares."""

import json
from contextlib import suppress
from random import Random

import yaml

from sizing.base.values import InvalidInput
from sizing.checking import archive
from sizing.checking.check import check
from sizing.checking.fix import fix
from sizing.checking.policy import parse_policy
from sizing.checking.proposing import proposals_for
from sizing.checking.reports import markdown, table
from sizing.core.edits.changes import apply
from sizing.core.findings import Code, JobRejected
from sizing.core.fit.target import Target
from sizing.core.guide import page_of
from sizing.core.job.parsing import parse_job
from sizing.core.kube.quantity import format_quantity, parse_quantity
from sizing.core.result import encode_json
from sizing.core.size import size
from sizing.formats.exporting import FORMATS, SOURCE, export
from sizing.formats.masking import masked_text
from sizing.formats.reading import read_source
from sizing.formats.snapshot_file import read_snapshot
from sizing.formats.source import Source
from tests.checking.helpers import files_of, gate_of
from tests.checking.test_archives import tarred, zipped
from tests.core import objects
from tests.core.helpers import target_of
from tests.formats.helpers import SAMPLES, job_in, pods_in, script
from tests.formats.test_gangs import gang_job
from tests.fuzz import embedded, pools_and_queues, python_targets
from tests.fuzz.mutation import with_odd_values

PAGES = [page_of(code) for code in Code]
OBJECTS = [
    objects.quota({"limits.cpu": "9", "memory": "20Gi"}, {"memory": "1Gi"}, namespace=None),
    objects.limit_range(max={"cpu": "4"}, maxLimitRequestRatio={"cpu": "2"}),
    objects.node(
        "a", "8", "32Gi", {"pool": "main"}, taints=[{"key": "spot", "effect": "NoExecute"}]
    ),
    objects.pod("a", "1", "2Gi", {"spark-app-name": "etl"}),
]
TARGET = target_of(OBJECTS)
GANGS = [
    export(gang_job(scheduler), format_name).text
    for scheduler in ("yunikorn", "volcano", "kueue")
    for format_name in ("kubeflow", "stackable", "apache", "spark-submit")
]
EXAMPLES = [page.example for page in PAGES if page.example and page.code != Code.UNREADABLE_FILE]
FILES = [*SAMPLES.values(), *GANGS, *EXAMPLES]
MANIFESTS = [text for text in FILES if "apiVersion" in text and not text.startswith("#!")]
SCRIPTS = [text for text in FILES if text.startswith("#!")]
SCRIPTS.append(script('"${o[@]}" $X', before="o=(-c a=$'b\\n')\nif x; then X=${Y:-`z`}; fi"))
CHANGES = [
    {"executor": {"pod_memory": "8Gi", "instances": 7}},
    {"conf": {"spark.executor.memory": None, "spark.executor.cores": None, "spark.new": "a: b"}},
    {"driver": {"cpu_limit": "2", "labels": {"a": "b"}}, "app": {"arguments": ["x y"]}},
    {"executor": {"template": {"containers": [{"name": "spark"}, {"name": "logs"}]}}},
]


def text_of(data):
    return data.decode(errors="ignore")


def quantities(data):
    try:
        amount = parse_quantity(text_of(data))
    except ValueError:
        return
    assert parse_quantity(format_quantity("memory", amount)) == amount or amount >= 2**63


def sizes(data):
    """A mechanical fix leaves nothing of its own kind to mend."""
    for key in ("spark.driver.memory", "spark.executor.memoryOverhead", "spark.task.cpus"):
        with suppress(InvalidInput):
            job = parse_job({"conf": {key: text_of(data)}})
            for found in size(job).findings:
                if found.changes:
                    remaining = size(apply(job, found.changes)).findings
                    assert found.code not in [each.code for each in remaining]


def files(data):
    given, gate = files_of({"job": data}, is_named=True), gate_of(target=TARGET)
    report = check(given, gate)
    assert report.results
    encode_json([report, table.render(report), markdown.render(report)])
    masked_text(Source("job", text_of(data)))
    for fixed in fix(given, gate):
        assert not list(fix(files_of({"job": fixed.text}, is_named=True), gate))


def edits(data):
    """An edit is refused, or gives the wanted pods."""
    source = Source("job", text_of(data))
    for reading in read_source(source).readings[:1]:
        with suppress(JobRejected, InvalidInput):
            job = apply(reading.job, CHANGES[len(data) % len(CHANGES)])
            after = job_in(export(job, SOURCE, source).text)
            assert job.operator == "stackable" or pods_in(after) == pods_in(job)


def _exercise(job, random):
    encode_json(proposals_for(job, TARGET, {}))
    for format_name in random.sample(sorted(FORMATS), 3):
        with suppress(JobRejected):
            export(job, format_name).text.encode()


def manifest_values(data):
    """Sound YAML with values of the wrong kind, which mutating bytes seldom reaches."""
    random = Random(data)
    documents = list(yaml.load_all(random.choice(MANIFESTS), yaml.CSafeLoader))
    text = "\n---\n".join(json.dumps(with_odd_values(each, random)) for each in documents)
    files(text.encode())
    edits(text.encode())
    for reading in read_source(Source("job", text)).readings:
        _exercise(reading.job, random)


def job_values(data):
    random = Random(data)
    try:
        job = parse_job(with_odd_values(job_in(random.choice(FILES)).as_json(), random))
    except InvalidInput:
        return
    _exercise(job, random)


def hosts(data):
    """Some of a host's rules hold only in a folder."""
    files(data)
    edits(data)
    encode_json(check(files_of({"job": data, "job.tf": data}), gate_of()))


def snapshots(data):
    with suppress(InvalidInput):
        target = Target(read_snapshot(data), exclude_running=True)
        encode_json(proposals_for(parse_job(objects.job()), target, {}))


def snapshot_values(data):
    snapshots(json.dumps(with_odd_values(OBJECTS, Random(data))).encode())


def policies(data):
    with suppress(InvalidInput):
        parse_policy(data)


def archives(data):
    with suppress(InvalidInput):
        archive.files_in(data)


# Each target, and the inputs that mutation starts from.
TARGETS = {
    "quantities": (quantities, ["1.5Gi", "250m", "12e3"]),
    "sizes": (sizes, ["4g", "512MiB", "0.25", "1.5 GB", "20%"]),
    "files": (files, FILES),
    "shell": (files, SCRIPTS),
    "properties": (edits, [SAMPLES["spark-defaults.conf"], "spark.a=\\u00e4\nspark.b:c\\\n"]),
    "yaml-edits": (edits, [*MANIFESTS, SAMPLES["wish.yaml"], SAMPLES["job.json"]]),
    "shell-edits": (edits, SCRIPTS),
    "manifest-values": (manifest_values, ["seed"]),
    "job-values": (job_values, ["seed"]),
    "hosts": (hosts, embedded.HOSTS),
    "host-values": (lambda data: hosts(embedded.odd_document(embedded.HOSTS, data)), ["seed"]),
    "emr": (hosts, embedded.REQUESTS),
    "emr-values": (lambda data: hosts(embedded.odd_document(embedded.REQUESTS, data)), ["seed"]),
    "scripts": (lambda data: (hosts(data), embedded.script_among_files(data)), embedded.SCRIPTS),
    "crds": (embedded.definitions, [embedded.CRD]),
    "crd-values": (
        lambda data: embedded.definitions(embedded.odd_document([embedded.CRD], data)),
        ["seed"],
    ),
    "schemas": (embedded.held_against_crd, list(embedded.MANIFESTS.values())),
    "snapshots": (snapshots, [json.dumps(OBJECTS), yaml.safe_dump_all(OBJECTS)]),
    "snapshot-values": (snapshot_values, ["seed"]),
    **pools_and_queues.TARGETS,
    "policies": (policies, [page.policy for page in PAGES if page.policy]),
    "archives": (archives, [pack({"a/b.yaml": b"a: 1"}) for pack in (zipped, tarred)]),
    **python_targets.TARGETS,
}


def seeds_of(name):
    return [each if isinstance(each, bytes) else each.encode() for each in TARGETS[name][1]]
