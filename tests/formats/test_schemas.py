"""`schema-violation`, with and without a CRD, and beside a real API server."""

import json

import pytest
import yaml
from msgspec.structs import replace

from sizing.base.values import InvalidInput
from sizing.checking.check import check
from sizing.checking.fix import fix
from sizing.core.edits.changes import apply
from sizing.core.fit.target import Target
from sizing.core.size import size
from sizing.formats.exporting import export
from sizing.formats.snapshot_file import read_definitions, read_snapshot
from sizing.formats.source import Source
from tests.checking.helpers import files_of, gate_of
from tests.formats.helpers import SAMPLES, changed_lines, job_in
from tests.support.programs import wait_for

CRD = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sparkapplications.sparkoperator.k8s.io
  annotations: {api-approved.kubernetes.io: unapproved}
spec:
  group: sparkoperator.k8s.io
  scope: Namespaced
  names: {kind: SparkApplication, plural: sparkapplications}
  versions:
  - name: v1beta2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [type, mode]
            properties:
              type: {type: string, enum: [Scala, Python]}
              mode: {type: string, default: cluster}
              sparkConf: {type: object, additionalProperties: {type: string}}
              arguments: {type: array, items: {type: string}}
              name: {type: string, maxLength: 3, nullable: true}
              bucket:
                type: object
                nullable: true
                properties: {inline: {type: string}, reference: {type: string}}
                oneOf: [required: [inline], required: [reference]]
              size:
                x-kubernetes-int-or-string: true
                pattern: '^[0-9]+Gi$'
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port]
                items: {type: object, required: [port], properties: {port: {type: integer}}}
              executor:
                type: object
                properties:
                  cores: {type: integer, format: int32, minimum: 1}
                  template: {type: object, x-kubernetes-preserve-unknown-fields: true}
"""
HEAD = "apiVersion: sparkoperator.k8s.io/v1beta2\nkind: SparkApplication\nmetadata: {name: a}\n"
# Lines of the spec, and the place that is refused.
CASES = {
    "sparkConf: {a: '1', b: 3.5.1, c: 2024-01-01, d: '', e: null, f: !!str 1, g: 1:30}": None,
    "executor: {cores: 2.0, template: {any: [1]}}": None,
    "executor: null\n  name: null\n  size: 4": None,
    "executor: {cores: 3000000000}": None,
    "bucket: null": None,
    "bucket: {}": "spec.bucket",
    "sparkConf: {a: 200}": "spec.sparkConf.a",
    "sparkConf: {a: 0.5}": "spec.sparkConf.a",
    "sparkConf: {a: 1e3}": "spec.sparkConf.a",
    "sparkConf: {a: 0x1F}": "spec.sparkConf.a",
    "sparkConf: {a: off}": "spec.sparkConf.a",
    "sparkConf: {a: n}": "spec.sparkConf.a",
    "arguments: [a, null]": "spec.arguments[1]",
    "executor: {cores: '2'}": "spec.executor.cores",
    "executor: {cores: 0}": "spec.executor.cores",
    "executor: {coers: 2}": "spec.executor.coers",
    "name: long": "spec.name",
    "size: 4G": "spec.size",
    "size: 0.5": "spec.size",
    "ports: [{port: 1}, {port: 1}]": "spec.ports[1]",
    "ports: [{}]": "spec.ports[0].port",
}
STRICT = replace(gate_of(), schemas=read_definitions([("crd", CRD.encode())], "crd"))


def job(lines):
    return f"{HEAD}spec:\n  type: Scala\n  {lines}\n"


def violations(text, gate=None):
    [result] = check(files_of({"job": text}, is_named=True), gate or gate_of()).results
    assert result.job
    return [each for each in result.findings if each.code == "schema-violation"]


@pytest.mark.parametrize(("lines", "place"), CASES.items())
def test_a_crd_names_the_place_and_its_line(lines, place):
    found = violations(job(lines), STRICT)
    assert [(each.setting, each.location.line) for each in found] == [(place, 6)] * bool(place)


def test_the_api_server_agrees_and_a_cluster_brings_its_crd(control_plane, tmp_path):
    control_plane.kubectl("create", "-f", "-", stdin=CRD)
    try:
        for number, lines in enumerate(CASES):
            (tmp_path / f"{number}.yaml").write_text(
                job(lines).replace("name: a}", f"name: a{number}}}")
            )
        dry_run = ("create", "--dry-run=server", "--validate=strict", "-o", "name", "-f")
        wait_for(
            lambda: not control_plane.try_kubectl(*dry_run, f"{tmp_path}/0.yaml").returncode,
            "the CRD",
        )
        accepted = control_plane.try_kubectl(*dry_run, str(tmp_path)).stdout.split()
        sound = [f"a{number}" for number, place in enumerate(CASES.values()) if not place]
        assert [each.partition("/")[2] for each in accepted] == sound
        for output in ("yaml", "json"):
            printed = control_plane.kubectl("get", "namespace,crd", "-o", output)
            gate = gate_of(target=Target(read_snapshot(printed.encode())))
            assert [each.setting for each in violations(job("name: long"), gate)] == ["spec.name"]
    finally:
        control_plane.kubectl("delete", "-f", "-", stdin=CRD)


@pytest.mark.parametrize(
    "lines",
    [
        "executor: {cores: '{{ params.cores }}'}",
        "executor:\n    cores: {{ params.cores }}",
        "executor:\n    cores: ${CORES}",
        "{% if large %}\n  other: 1\n  {% endif %}",
    ],
)
def test_a_placeholder_may_become_anything(lines):
    options = replace(STRICT.options, variables={"params.cores": "2", "CORES": "2"})
    for gate in (STRICT, gate_of()):
        assert violations(job(lines), replace(gate, options=options)) == []


def test_a_version_that_is_not_served():
    [found] = violations(job("size: 1").replace("v1beta2", "v1beta1"), STRICT)
    assert (found.setting, found.fix) == ("apiVersion", "Use v1beta2.")


def test_a_file_without_a_crd_or_with_a_broken_one_is_refused():
    for text in (HEAD, CRD.replace("[0-9]+Gi", "("), CRD.replace("type: array", "type: 3")):
        with pytest.raises(InvalidInput):
            read_definitions([("crd", text.encode())], "crd")


@pytest.mark.parametrize("name", [name for name in SAMPLES if "apiVersion" in SAMPLES[name]])
def test_the_samples_have_no_wrong_type(name):
    assert violations(SAMPLES[name]) == []


def test_fix_changes_only_the_types():
    text = job(
        "sparkVersion: 3.10\n  sparkConf:\n    spark.a: &n 200 # many\n    spark.b: true\n"
        "  executor:\n    cores: '2'\n    coreLimit: *n\n  dynamicAllocation: {enabled: 'false'}"
    )
    [fixed] = fix(files_of({"job.yaml": text}), gate_of())
    assert yaml.safe_load(fixed.text)["spec"] == {
        "type": "Scala",
        "sparkVersion": "3.10",
        "sparkConf": {"spark.a": "200", "spark.b": "true"},
        "executor": {"cores": 2, "coreLimit": "200"},
        "dynamicAllocation": {"enabled": False},
    }
    assert '&n "200" # many' in fixed.text and violations(fixed.text) == []


def test_fix_keeps_json_json():
    data = yaml.safe_load(job("sparkConf: {spark.a: 1}"))
    [fixed] = fix(files_of({"job.json": json.dumps(data)}), gate_of())
    assert json.loads(fixed.text)["spec"]["sparkConf"] == {"spark.a": "1"}


def test_a_message_never_shows_the_value():
    for gate in (STRICT, gate_of()):
        [found] = violations(job("sparkConf: {spark.db.password: 73519}"), gate)
        assert "73519" not in repr(found)


@pytest.mark.parametrize(
    "changes", [None, {"executor": {"instances": 2}}, {"executor": {"instances": 5}}]
)
def test_a_job_loses_the_finding_when_its_export_is_right(changes):
    text = SAMPLES["kubeflow.yaml"].replace("instances: 3", "instances: '2'")
    stored, source = job_in(text), Source("job.yaml", text)
    [found] = violations(text)
    assert export(stored, "source", source).text == text
    assert violations(export(stored, "kubeflow").text) == []
    changed = apply(stored, changes or found.changes)
    assert size(changed).ok
    written = export(changed, "source", source).text
    assert violations(written) == [] and len(changed_lines(text, written)) == 2
