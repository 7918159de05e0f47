import json

import pytest

from sizing.core.edits.changes import apply
from sizing.core.job.parsing import parse_job
from sizing.core.job.redaction import MASK, masked_job, masked_places, unmasked
from sizing.eventlog.parsing.run_job import job_of
from sizing.formats.exporting import export
from sizing.formats.masking import masked_text
from sizing.formats.source import Source
from tests.checking.helpers import checked
from tests.core.helpers import sized
from tests.formats.helpers import job_in, kubeflow, pods_in, script

SECRET = "hunter2-x9"
URL = f"https://bob:{SECRET}@repo.example/etl.py"

SECRET_NAMES = [
    *("DB_PWD", "DB_PASS", "PGPASS", "dbPass", "MYSQL_PWD", "db.passwd", "ssl.passphrase"),
    *("sql.catalog.x.credential", "GCP_CREDENTIALS", "fs.s3a.encryption.key", "STRIPE_KEY"),
    *("fs.s3a.server-side-encryption.key", "parquet.encryption.key.list", "AWS_ACCESS_KEY"),
    *("fs.azure.sas.box.acct.blob.core.windows.net", "AZURE_SAS", "kafka.sasl.jaas.config"),
    *("fs.azure.account.key.acct.file.core.windows.net", "header.Authorization", "apikey"),
    *("basic.auth.user.info", "eventhubs.connectionString", "fs.gs.auth.private.key"),
]
SECRET_VALUES = [
    URL,
    f"redis://:{SECRET}@cache",
    f"https://bob:p@{SECRET}@repo.example",
    f"s3a://AKIA:ab/{SECRET}@bucket/a",
    f"https://ghp_0123456789{SECRET}@git.example/a.git",
    f"https://acct.blob.example/a?sv=2020&sig={SECRET}&se=2030",
    f"https://s3.example/a?X-Amz-Signature={SECRET}",
    f"jdbc:sqlserver://db:1433;user=a;pwd={SECRET}",
    f"Driver=x;UID=a;PWD={{a;{SECRET}}}",
    f"jdbc:oracle:thin:scott/{SECRET}@db:1521/x",
    f"Endpoint=sb://a;AccountKey={SECRET}",
    f"Bearer {SECRET}",
    f"Authorization: Basic {SECRET}",
    f"X-Api-Key: {SECRET}",
    f'{{"db_pass": "{SECRET}"}}',
    f"load --db-pass {SECRET}",
    f"curl -u bob:{SECRET} repo.example",
    f"-Ddb.pwd={SECRET}",
    f"eyJhbGci.eyJzdWIi.{SECRET}",
]
INNOCENT = {
    "spark.databricks.passthrough.user": "etl",
    "spark.shuffle.sort.bypassMergeThreshold": "200",
    "spark.executorEnv.BYPASS": "cache",
    "spark.executorEnv.COMPASS": "north",
    "spark.etl.pass.through": "all",
    "spark.etl.first_pass": "scan",
    "spark.hadoop.fs.s3a.aws.credentials.provider": "com.amazonaws.auth.InstanceProfileCredentials",
    "spark.hadoop.hadoop.security.credential.provider.path": "jceks://file/a.jceks",
    "spark.security.credentials.hive.enabled": "false",
    "spark.io.encryption.keySizeBits": "256",
    "spark.kafka.sasl.mechanism": "PLAIN",
    "spark.etl.partition.key": "day",
    "spark.executorEnv.GOOGLE_APPLICATION_CREDENTIALS": "/var/run/gcp/account.json",
    "spark.etl.input": "abfss://box@acct.dfs.example/a?design=b",
    "spark.etl.output": "hdfs://names:8020/users/a@b",
    "spark.etl.image": "docker://spark:3.5@sha256:ab12",
    "spark.etl.title": "the bearer of news",
    "spark.kubernetes.driver.label.app": "tokenizer",
    "spark.kubernetes.scheduler.name": "token-scheduler",
}


def files_with(name, value):
    yield kubeflow(f"sparkConf: {json.dumps({f'spark.{name}': value})}")
    yield kubeflow(f"driver: {json.dumps({'env': [{'name': name, 'value': value}]})}")
    yield kubeflow(f"arguments: {json.dumps([f'--{name}', value])}")
    yield kubeflow(f"arguments: {json.dumps([f'--{name}={value}'])}")
    yield script(f"--conf 'spark.{name}={value}'")
    yield f"spark.executor.memory 4g\nspark.{name} {value}\n"


@pytest.mark.parametrize(
    ("name", "value"),
    [*((name, SECRET) for name in SECRET_NAMES), *(("db", value) for value in SECRET_VALUES)],
)
def test_results_files_and_event_logs_go_by_one_rule(name, value):
    for text in files_with(name, value):
        result = checked(text)
        assert result["job"], text
        assert SECRET not in json.dumps(result) + masked_text(Source("job", text)), text
    run = job_of({"spark.master": "k8s://a", f"spark.{name}": value}, "3.5.5", "jvm", 1, 1)
    assert run.conf == {}


@pytest.mark.parametrize(("key", "value"), INNOCENT.items())
def test_an_innocent_setting_is_shown(key, value):
    assert sized({"conf": {key: value}})["conf"][key] == value
    for text in (kubeflow(f"sparkConf: {{{key}: '{value}'}}"), script(f"--conf '{key}={value}'")):
        assert masked_text(Source("job", text)) == text


def test_a_scripts_folder_and_prose_are_shown():
    before = "# A second pass over the key ranges\ncd $(pwd)/jobs\ndocker run -v $PWD:/work tool"
    text = script("--jars $PWD/a.jar", before=before)
    assert masked_text(Source("job", text)) == text


def test_a_variable_that_no_job_uses_is_masked_in_its_script():
    text = script("", before=f"export DB_PASS={SECRET}\n: ${{DB_PWD:-{SECRET}}}\nwget {URL}")
    assert SECRET not in masked_text(Source("job", text))


EVERYWHERE = {
    "app": {"main_file": URL, "image": URL, "main_class": URL, "arguments": [URL]},
    "scheduler": {"queue": URL},
    "conf": {
        "spark.master": f"k8s://{URL}",
        f"spark.db.password={SECRET}": "",
        "spark.kubernetes.driver.volumes.nfs.a.options.server": URL,
        "spark.driver.extraJavaOptions": f"-Ddb.pass={SECRET} -XX:MaxDirectMemorySize=1g",
    },
    "executor": {
        "annotations": {"origin": URL},
        "template": {
            "containers": [{"name": "spark"}],
            "volumes": [
                {"name": "a", "gitRepo": {"repository": URL}},
                {"name": "b", "csi": {"volumeAttributes": {"password": SECRET}}},
            ],
        },
    },
    "submit": {"template": {"containers": [{"env": [{"name": "DB_PASS", "value": SECRET}]}]}},
    "declared": {"unresolved": {"spec.deps": URL}, "unread_fields": [URL]},
}


def test_every_field_is_masked_keeps_its_pods_and_comes_back():
    job = parse_job(EVERYWHERE)
    shown = masked_job(job)
    assert SECRET not in json.dumps(sized(EVERYWHERE))
    assert shown.app.main_file == f"https://bob:{MASK}@repo.example/etl.py"
    assert pods_in(shown) == pods_in(job)
    assert pods_in(job)["executor"]
    assert parse_job(unmasked(shown.as_json(), job.as_json())) == job


def test_a_password_does_not_follow_its_mask_to_another_host():
    sent = {"app": {"main_file": f"https://bob:{MASK}@elsewhere.example/etl.py"}}
    assert list(masked_places(unmasked(sent, EVERYWHERE))) == ["app.main_file"]


def test_masked_java_options_are_still_refused_and_can_still_be_raised():
    key = "spark.driver.extraJavaOptions"
    refused = sized({"conf": {key: f"-Xmx4g -Ddb.password={SECRET}"}})
    assert not sized(refused["job"])["ok"]
    job = parse_job(EVERYWHERE)
    raised = apply(job, {"conf": {key: masked_job(job).conf[key].replace("=1g", "=2g")}})
    options = unmasked(raised.as_json(), job.as_json())["conf"][key]
    assert options == f"-Ddb.pass={SECRET} -XX:MaxDirectMemorySize=2g"


def test_a_job_that_only_sounds_secret_can_be_exported_from_its_result():
    text = kubeflow("image: a.example/token-service:1", name="password-reset")
    text = text.replace("etl.py", "tokenize.py")
    assert masked_text(Source("job", text)) == text
    shown = parse_job(checked(text)["job"])
    assert export(shown, "kubeflow").text == export(job_in(text), "kubeflow").text
