"""No mocks: Redis, a Celery worker, a control plane and spark-submit."""

import json
import os
import subprocess
import sys

import pytest

from sizing.core.kube.quantity import parse_amounts
from tests.support.objects import namespace, quota
from tests.support.processes import Installation, kill
from tests.support.programs import spark_home, wait_for

NAMESPACE = "real-spark"
APPLICATION = "import time\nfrom pyspark import SparkContext\nSparkContext()\ntime.sleep(600)\n"


@pytest.fixture
def installation(tmp_path, control_plane):
    home = spark_home()
    spark = {"SPARK_HOME": home, "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    path = f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"
    with Installation(tmp_path, KUBECONFIG=control_plane.kubeconfig, PATH=path, **spark) as started:
        started.environment = {
            k: v for k, v in started.environment.items() if "proxy" not in k.lower()
        }
        started.start("worker")
        yield started


def job_for(installation, control_plane):
    server = json.loads(control_plane.kubeconfig.read_text())["clusters"][0]["cluster"]["server"]
    (installation.folder / "app.py").write_text(APPLICATION)
    return {
        "name": "etl",
        "namespace": NAMESPACE,
        "spark_version": "4.3.0",
        "app": {"image": "spark:4.3.0", "main_file": f"local://{installation.folder}/app.py"},
        "driver": {"pod_memory": "1500Mi", "cpu_request": "500m", "cpu_limit": "1"},
        "executor": {"pod_memory": "8Gi", "cpu_limit": "2", "instances": 5},
        "conf": {
            "spark.master": f"k8s://{server}",
            # A driver would otherwise look for the API server at its in-cluster name.
            "spark.kubernetes.driver.master": server,
            "spark.kubernetes.submission.waitAppCompletion": "false",
            "spark.ui.enabled": "false",
        },
    }


def run(installation, control_plane, script):
    """Returns the driver's pod, and the executors' once the driver has asked for them all."""

    def pods(role):
        return control_plane.get("pods", "-n", NAMESPACE, "-l", f"spark-role={role}")["items"]

    done = subprocess.run(
        ["sh", "-c", script],
        env=installation.environment,
        cwd=installation.folder,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    [driver] = pods("driver")
    # There is no kubelet, so the driver runs here, on the settings that its pod would mount.
    [name] = [
        each["configMap"]["name"] for each in driver["spec"]["volumes"] if "configMap" in each
    ]
    settings = installation.folder / "spark.properties"
    settings.write_text(
        control_plane.get("configmap", "-n", NAMESPACE, name)["data"]["spark.properties"]
    )
    local = [
        "--conf",
        "spark.driver.host=127.0.0.1",
        "--conf",
        "spark.driver.bindAddress=127.0.0.1",
    ]
    local += ["--conf", "spark.driver.port=0", "--conf", "spark.driver.blockManager.port=0"]
    log_start = len(installation.log)
    process = installation.start(
        "--deploy-mode",
        "client",
        "--properties-file",
        settings,
        *local,
        "app.py",
        command=str(spark_home() / "bin/spark-submit"),
    )

    def has_asked_for_all():
        assert process.poll() is None, installation.log[-3000:]
        return "exceeded quota" in installation.log[log_start:] or len(pods("executor")) == wanted

    wanted = int(
        next(
            line for line in settings.read_text().splitlines() if "executor.instances" in line
        ).split("=")[1]
    )
    wait_for(has_asked_for_all, "the executors", seconds=180)
    executors, was_refused = pods("executor"), "exceeded quota" in installation.log[log_start:]
    kill(process)
    control_plane.kubectl("delete", "pods", "-n", NAMESPACE, "--all", "--force", "--grace-period=0")
    wait_for(
        lambda: (
            control_plane.get("quota", "-n", NAMESPACE, "compute")["status"]["used"][
                "requests.memory"
            ]
            == "0"
        ),
        "the quota",
    )
    return driver, executors, was_refused


def resources(amounts):
    return {side: parse_amounts(amounts[side]) for side in ("requests", "limits")}


def test_the_api_server_admits_the_pods_that_were_predicted(installation, control_plane):
    control_plane.create(namespace(NAMESPACE), quota(NAMESPACE, {"requests.memory": "30Gi"}))
    _, http = installation.start_web()
    http.ok(
        "POST", "clusters/", json={"name": "prod", "context": "local", "namespaces": [NAMESPACE]}
    )
    assert http.post("clusters/prod/refresh/").status_code == 202
    assert http.refreshed("prod")["state"] == "ok"
    job, target = job_for(installation, control_plane), {"target": {"cluster": "prod"}}
    predicted = http.ok("POST", "size/", json=job | target)
    assert (predicted["fit"]["verdict"], predicted["fit"]["admission"]["executors"]) == (
        "partial",
        3,
    )

    driver, executors, was_refused = run(
        installation, control_plane, http.post("export/spark-submit/", json=job).text
    )
    assert (len(executors), was_refused) == (3, True)
    for role, pod in (("driver", driver), ("executor", executors[0])):
        assert resources(pod["spec"]["containers"][0]["resources"]) == resources(
            predicted[role]["pod"]
        )

    proposal = http.ok("POST", "propose/", json=job | target)["proposals"][0]
    script = http.post("export/spark-submit/", json=job | {"changes": proposal["changes"]}).text
    _, executors, was_refused = run(installation, control_plane, script)
    assert (len(executors), was_refused) == (proposal["result"]["executor"]["count"], False)
