import json
import os
import subprocess

import yaml

from tests.support.programs import ROOT, program

CHART = ROOT / "deploy/helm/sparkgauge"
SECRET = {"SPARKGAUGE_SECRET_KEY": "k" * 50}

_REQUIRED = {
    "image": {"repository": "example/sparkgauge"},
    "url": "https://sparkgauge.example",
    "existingSecret": "ours",
}


def rendered(values, namespace="tools"):
    command = [
        program("helm"),
        "template",
        "sparkgauge",
        CHART,
        "--namespace",
        namespace,
        "--values",
        "-",
    ]
    environment = os.environ | {"KUBECONFIG": os.devnull}
    done = subprocess.run(
        command,
        input=json.dumps(_REQUIRED | values),
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return list(filter(None, yaml.safe_load_all(done.stdout)))


def container_of(objects, component):
    [owner] = [each for each in objects if each["metadata"]["name"] == f"sparkgauge-{component}"]
    return owner["spec"]["template"]["spec"]["containers"][0]
