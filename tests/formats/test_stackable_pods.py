"""Stackable's submit pod, its volumes, and the line that it hands to bash."""

import subprocess

import pytest
import yaml
from msgspec.structs import replace

from sizing.core.edits.changes import apply
from sizing.formats.exporting import SOURCE, export
from sizing.formats.source import Source
from tests.checking.helpers import checked
from tests.core.helpers import cases, codes, finding, sized
from tests.formats.helpers import changed_lines, edited, job_in, manifest
from tests.formats.test_exports import AWKWARD, AWKWARD_CONF, AWKWARD_JOB

TOLERANT = "{podOverrides: {spec: {tolerations: [{operator: Exists}]}}}"
ELSEWHERE = (
    "{nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
    "{nodeSelectorTerms: [{matchExpressions: [{key: gone, operator: Exists}]}]}}}"
)
LARGER = "{containers: [{name: spark-submit, resources: {limits: {memory: 3Gi}}}]}"
CLAIM = "{volumeClaimTemplate: {spec: {resources: {requests: {storage: 10Gi}}}}}"
VOLUMES = f"volumes: [{{name: data, ephemeral: {CLAIM}}}, {{name: b, emptyDir: {{}}}}]"
LOGIN = "credentials: {secretClass: login}"
CERTIFICATE = "tls: {verification: {server: {caCert: {secretClass: ca}}}}"
S3 = f"s3connection: {{inline: {{{LOGIN}, {CERTIFICATE}}}}}"
LOGS = f"logFileDirectory: {{s3: {{bucket: {{inline: {{connection: {{inline: {{{LOGIN}}}}}}}}}}}}}"


def stackable(*lines):
    return manifest("stackable", "sparkImage: {productVersion: 3.5.5}", *lines)


def verdict(text, taints=()):
    room = {"cpu": "8", "memory": "32Gi", "pods": "50"}
    node = {"kind": "Node", "metadata": {"name": "a"}, "status": {"allocatable": room}}
    node["spec"] = {"taints": list(taints)}
    return sized(job_in(text).as_json(), [node])["fit"]["verdict"]


def need(text, key):
    quota = {"kind": "ResourceQuota", "spec": {"hard": {key: "1Ti"}}}
    return sized(job_in(text).as_json(), [quota])["fit"]["quotas"][0]["need"]


def test_the_submit_pod_needs_a_toleration_of_its_own():
    roles, taints = (
        [f"driver: {TOLERANT}", f"executor: {TOLERANT}"],
        [{"key": "a", "effect": "NoSchedule"}],
    )
    assert verdict(stackable(*roles), taints) == "refused"
    assert verdict(stackable(*roles, f"job: {TOLERANT}"), taints) == "fits"


@pytest.mark.parametrize(
    ("section", "expected", "found"),
    **cases(
        selector=("{podOverrides: {spec: {nodeSelector: {gone: a}}}}", "refused", []),
        affinity=(f"{{config: {{affinity: {ELSEWHERE}}}}}", "refused", []),
        dropped=("{config: {affinity: {nodeSelector: {gone: a}}}}", "fits", ["ignored-setting"]),
    ),
)
def test_where_the_submit_pod_may_run(section, expected, found):
    text = stackable(f"job: {section}")
    assert (verdict(text), codes(checked(text))) == (expected, found)


def test_overrides_win_over_the_submit_pods_resources_and_survive_exports():
    text = stackable(f"job: {{podOverrides: {{spec: {LARGER}}}}}")
    for each in (text, export(job_in(text), "stackable").text, edited(text, {"name": "b"})):
        pod = checked(each)["other_pods"][0]["pod"]
        assert (pod["requests"]["memory"], pod["limits"]["memory"]) == ("512Mi", "3072Mi")


@pytest.mark.parametrize(
    ("lines", "key", "expected"),
    **cases(
        storage=([VOLUMES], "requests.storage", "40960Mi"),
        login_and_certificate=([S3], "persistentvolumeclaims", "8"),
        one_class_twice=([S3, LOGS], "persistentvolumeclaims", "8"),
        by_class=(
            [LOGS, VOLUMES],
            "secrets.stackable.tech.storageclass.storage.k8s.io/persistentvolumeclaims",
            "4",
        ),
        beside_a_roles_own=(
            [VOLUMES, f"driver: {{podOverrides: {{spec: {{{VOLUMES.replace('data', 'c')}}}}}}}"],
            "requests.storage",
            "51200Mi",
        ),
    ),
)
def test_each_of_the_four_pods_claims_every_volume(lines, key, expected):
    text = stackable(*lines)
    assert need(text, key) == need(export(job_in(text), "stackable").text, key) == expected


def test_secret_volumes_stay_with_stackable():
    assert "secrets.stackable.tech" not in export(job_in(stackable(S3)), "apache").text


def test_a_connection_that_cannot_be_seen_is_named():
    result = checked(stackable("s3connection: {reference: lake}"))
    assert "spec.s3connection" in finding(result, "not-modelled")["message"]


def test_real_bash_gives_awkward_values_back_unchanged(tmp_path):
    main_file = "https://example.invalid/a b.jar?c=d&e"
    job = apply(AWKWARD_JOB, {"app": {"main_file": main_file, "arguments": [*AWKWARD, "$$"]}})
    exported = export(job, "stackable")
    spec = yaml.safe_load(exported.text)["spec"]
    # As the operator joins them, and as Kubernetes then reads a container's arguments.
    settings = [f'"{key}={spec["sparkConf"][key]}"' for key in AWKWARD_CONF]
    line = " ".join([r"printf '%s\0'", *settings, spec["mainApplicationFile"], *spec["args"]])
    printed = subprocess.check_output(["bash", "-euc", line.replace("$$", "$")], cwd=tmp_path)

    pairs = [f"{key}={value}" for key, value in AWKWARD_CONF.items()]
    assert printed.decode().split("\0")[:-1] == [*pairs, main_file, *AWKWARD, "$$"]
    assert (exported.not_carried, list(tmp_path.iterdir())) == ((), [])


def test_arguments_are_read_as_bash_splits_them():
    text = stackable("""args: ["--from 'a b'", "--day {{ ds }}"]""")
    arguments = yaml.safe_load(export(job_in(text), "kubeflow").text)["spec"]["arguments"]
    assert arguments == ["--from", "a b", "--day", "{{ ds }}"]
    assert codes(checked(stackable("""args: ["it's"]"""))) == ["invalid-setting"]


def test_a_job_stored_with_less_of_its_manifest_changes_only_what_was_asked():
    lines = ["""args: ["--from 'a b'"]""", r"sparkConf: {spark.a: '\$b'}", f"job: {TOLERANT}"]
    text = stackable(*lines, VOLUMES, f"driver: {TOLERANT}")
    older = {
        "app": {"arguments": ["--from 'a b'"]},
        "conf": {"spark.a": r"\$b"},
        "submit": None,
        "driver": {"template": {"volumes": None}},
        "executor": {"template": None},
        "declared": {"unread_fields": ["spec.job.podOverrides"]},
    }
    job = replace(apply(job_in(text), older), name="b")
    exported = export(job, SOURCE, Source("job", text))
    assert changed_lines(text, exported.text) == ["-metadata: {name: etl}", "+metadata: {name: b}"]
    assert exported.not_carried == ()


def test_a_secret_in_the_submit_pod_is_masked():
    pod = "{containers: [{name: spark-submit, env: [{name: DB_PASSWORD, value: hunter2}]}]}"
    shown = str(checked(stackable(f"job: {{podOverrides: {{spec: {pod}}}}}")))
    assert "DB_PASSWORD" in shown
    assert "hunter2" not in shown
