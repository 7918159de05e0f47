"""What the Kubeflow operator denies, fails to submit, or never runs."""

import pytest
import yaml

from sizing.core.edits.changes import apply
from sizing.core.findings import JobRejected
from sizing.core.job.parsing import parse_job
from sizing.formats.exporting import SOURCE, export
from sizing.formats.source import Source
from tests.checking.helpers import checked
from tests.core.helpers import cases, codes, finding
from tests.formats.helpers import SAMPLES, edited, job_in, kubeflow, pods_in

SCRATCH_MOUNT = "executor: {volumeMounts: [{name: spark-local-dir-a, mountPath: /tmp/a}]}"
CLAIM = "{volumeClaimTemplate: {spec: {resources: {requests: {storage: 9Gi}}}}}"
TEMPLATE_FILE = "sparkConf: {spark.kubernetes.executor.podTemplateFile: /etc/pod.yaml}"


def scheduled(name="etl", **fields):
    document = yaml.safe_load(kubeflow(name=name)) | {"kind": "ScheduledSparkApplication"}
    spec = {"schedule": "5 4 * * *", "concurrencyPolicy": "Allow", "template": document["spec"]}
    return yaml.safe_dump(document | {"spec": spec | fields})


def connect(name="shared", **fields):
    header = {"apiVersion": "sparkoperator.k8s.io/v1alpha1", "kind": "SparkConnect"}
    spec = {"sparkVersion": "4.0.1", "image": "spark", "server": {}, "executor": {}} | fields
    return yaml.safe_dump(header | {"metadata": {"name": name, "namespace": "a"}, "spec": spec})


def in_namespaces(own, in_conf):
    line = f"sparkConf: {{spark.kubernetes.namespace: {in_conf}}}"
    return kubeflow(line, name=f"etl, namespace: {own}")


def errors(text):
    return [each["message"] for each in checked(text)["findings"] if each["severity"] == "error"]


def mended(text, code):
    return edited(text, finding(checked(text), code)["changes"])


@pytest.mark.parametrize(
    ("text", "cause"),
    **cases(
        digit_first=(kubeflow(name="7-days"), "denies the name"),
        dotted=(kubeflow(name="etl.v2"), "denies the name"),
        capitals=(kubeflow(name="Etl"), "denies the name"),
        long_name=(kubeflow(name="a" * 64), "up to 63"),
        prefix=(kubeflow(name="7-").replace("{name", "{generateName"), "generateName"),
        namespace=(in_namespaces("a", "b"), "any namespace but its own"),
        ephemeral_scratch=(
            kubeflow(f"volumes: [{{name: spark-local-dir-a, ephemeral: {CLAIM}}}]", SCRATCH_MOUNT),
            "only scratch volumes of",
        ),
        no_such_scratch=(kubeflow(SCRATCH_MOUNT), "volumes has no"),
        restart_policy=(kubeflow("restartPolicy: {type: never}"), "only Never"),
        ingress=(kubeflow("driverIngressOptions: [{servicePort: 80}]"), "ingressURLFormat"),
        early_template=(
            kubeflow("driver: {template: {}}").replace("3.5.5", "2.4.8"),
            "before Spark 3.0",
        ),
        servers_name=(connect("a" * 57), "up to 56"),
        servers_image=(connect(image=None), "wants an image"),
        servers_key=(connect(sparkConf={"spark.kubernetes.authenticate.oauthToken": "x"}), "2.5.2"),
        servers_namespace=(connect(sparkConf={"spark.kubernetes.namespace": "b"}), "namespace"),
    ),
)
def test_what_is_denied_is_an_error_and_still_sized(text, cause):
    [message] = errors(text)
    assert cause in message
    assert checked(text)["executor"]


@pytest.mark.parametrize(
    "text",
    **cases(
        longest_name=kubeflow(name="a" * 63),
        jinja_name=kubeflow(name="'etl-{{ ds_nodash }}'"),
        shell_name=kubeflow(name="'${JOB}'"),
        prefix=kubeflow(name="etl-").replace("{name", "{generateName"),
        same_namespace=in_namespaces("a", "a"),
        open_namespace=in_namespaces("a", "'{{ ns }}'"),
        namespace_left_to_kubectl=kubeflow("sparkConf: {spark.kubernetes.namespace: b}"),
        unmounted=kubeflow(f"volumes: [{{name: spark-local-dir-a, ephemeral: {CLAIM}}}]"),
        empty_dir=kubeflow("volumes: [{name: spark-local-dir-a, emptyDir: {}}]", SCRATCH_MOUNT),
        denied_key_on_an_application=kubeflow("sparkConf: {spark.master: k8s://a}"),
        longest_servers_name=connect("a" * 56),
        longest_scheduled_name=scheduled("a" * 43),
    ),
)
def test_no_false_error(text):
    assert errors(text) == []


def test_a_second_namespace_is_removed_and_an_edit_makes_none():
    assert codes(checked(mended(in_namespaces("a", "b"), "invalid-setting"))) == []
    moved = checked(edited(in_namespaces("a", "a"), {"namespace": "c"}))
    assert (moved["job"]["namespace"], codes(moved)) == ("c", [])


def test_a_server_starts_with_no_fewer_than_its_minimum():
    allocation = {"enabled": True, "minExecutors": 3, "initialExecutors": 0, "maxExecutors": 5}
    text = mended(connect(dynamicAllocation=allocation), "invalid-setting")
    assert yaml.safe_load(text)["spec"]["dynamicAllocation"]["initialExecutors"] == 3
    assert errors(kubeflow(f"dynamicAllocation: {allocation}")) == []


def test_an_exported_server_is_not_denied():
    conf = {
        "spark.kubernetes.executor.container.image": "workers",
        "spark.kubernetes.authenticate.oauthTokenFile": "/run/a",
        "spark.dynamicAllocation.enabled": "true",
        "spark.dynamicAllocation.minExecutors": "3",
        "spark.dynamicAllocation.initialExecutors": "1",
    }
    job = parse_job({"conf": conf, "app": {"service_account": "runner"}})
    exported = export(job, "kubeflow-connect")
    spec = yaml.safe_load(exported.text)["spec"]
    server, executor = (spec[name]["template"]["spec"] for name in ("server", "executor"))
    assert errors(exported.text) == []
    assert server["serviceAccountName"] == executor["serviceAccountName"] == "runner"
    assert executor["containers"][0]["image"] == "workers"
    assert "spark.kubernetes.authenticate.oauthTokenFile" in exported.not_carried
    assert pods_in(job_in(exported.text))["executor"]["count"] == 3


def test_a_servers_new_account_goes_to_its_template():
    text = edited(SAMPLES["connect.yaml"], {"app": {"service_account": "runner"}})
    assert "serviceAccountName: runner" in text
    assert errors(text) == []


@pytest.mark.parametrize(("text", "limit"), [("6.5g", "6656Mi"), ("2.25GB", "2304Mi")])
def test_a_memory_limit_may_have_a_fraction(text, limit):
    result = checked(kubeflow(f"executor: {{memoryLimit: {text}}}"))
    assert result["executor"]["container"]["limits"]["memory"] == limit


@pytest.mark.parametrize(
    ("resources", "expected"),
    [
        ("{requests: {memory: 9Gi}}", ["ignored-setting"]),
        ("{limits: {memory: 9Gi}}", ["ignored-setting"]),
        ("{requests: {cpu: 3}}", ["ignored-setting"]),
        ("{requests: {memory: 1433Mi, cpu: 1}, limits: {cpu: 3}}", []),
    ],
)
def test_what_spark_overwrites_in_a_template_is_named(resources, expected):
    pod = f"{{spec: {{containers: [{{name: a, resources: {resources}}}]}}}}"
    assert codes(checked(kubeflow(f"executor: {{template: {pod}}}"))) == expected


def test_a_template_file_is_in_the_operators_pod_unless_a_template_replaces_it():
    result = checked(kubeflow(TEMPLATE_FILE))
    assert codes(result) == ["incomplete-job"]
    assert "operator's own pod" in finding(result, "incomplete-job")["message"]
    beside = kubeflow(TEMPLATE_FILE, "executor: {template: {}}")
    assert codes(checked(beside)) == ["ignored-setting"]
    assert "podTemplateFile" not in mended(beside, "ignored-setting")


@pytest.mark.parametrize(
    "fields",
    [
        *({"schedule": f"5 4 {days}"} for days in ("* * 7", "* * 1-7", "L * *", "15W * *")),
        *({"schedule": f"5 4 {days}"} for days in ("* * 5#2", "* * sat-sun", "30 2 *", "*/0 * *")),
        *({"schedule": cron} for cron in ("0 5 4 * * ?", "5 24 * * *", "5 4 * *", "")),
        *({"schedule": cron} for cron in ("@Daily", "@once", "@every 1d", "TZ=Mars 5 4 * * *")),
        {"timeZone": "Europe/Pariss"},
        {"timeZone": "+02:00"},
        {"name": "a" * 44},
    ],
    ids=str,
)
def test_a_schedule_that_never_runs(fields):
    assert codes(checked(scheduled(**fields))) == ["schedule-never-runs"]


@pytest.mark.parametrize(
    "fields",
    [
        *({"schedule": f"5 4 {days}"} for days in ("? * MON-fri", "29 feb *", "30 2 1", "1/7 * 0")),
        *({"schedule": cron} for cron in ("@weekly", "@every 1.5h30s", "*/90 1,2-8/3 * * *")),
        *({"schedule": cron} for cron in ("CRON_TZ=Asia/Tokyo @daily", "{{ cron }}", "${CRON}")),
        *({"timeZone": zone} for zone in ("Local", "UTC", "America/Lima", "{{ zone }}")),
        {"concurrencyPolicy": "{{ policy }}"},
    ],
    ids=str,
)
def test_a_schedule_that_runs(fields):
    assert codes(checked(scheduled(**fields))) == []


@pytest.mark.parametrize(("policy", "meant"), [(None, "Forbid"), ("replace", "Replace")])
def test_without_a_policy_that_the_operator_knows_it_runs_once(policy, meant):
    text = scheduled(concurrencyPolicy=policy)
    for written in (mended(text, "schedule-runs-once"), export(job_in(text), "kubeflow").text):
        assert yaml.safe_load(written)["spec"]["concurrencyPolicy"] == meant


def test_a_schedule_that_never_runs_is_not_exported():
    with pytest.raises(JobRejected, match="day of the week is 0 to 6"):
        export(job_in(scheduled(schedule="5 4 * * 7")), "kubeflow-scheduled")


@pytest.mark.parametrize("lines", [[], ["executor: {template: {}}"]], ids=["alone", "replaced"])
def test_a_job_stored_without_its_template_file_leaves_that_line_alone(lines):
    text, key = kubeflow(TEMPLATE_FILE, *lines), "spark.kubernetes.executor.podTemplateFile"
    declared = {"overridden": None, "unknown_fields": {f"spec.sparkConf.{key}": "template"}}
    job = apply(job_in(text), {"conf": {key: None}, "declared": declared})
    assert export(job, SOURCE, Source("job", text)).text == text
