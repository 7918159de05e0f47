"""The real programs that some tests need. Without one a test skips, except in CI."""

import os
import shutil
import socket
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# Where .ci/run installs them.
TOOLS = Path(os.environ.get("TEST_TOOLS", ROOT / ".tools"))

_KUBERNETES = "conda-forge's kubernetes-server, kubernetes-client, kubernetes-helm and etcd"
_PACKAGES = {
    "chromium": "Debian's chromium",
    "redis-server": "Debian's redis-server",
    "initdb": "Debian's postgresql",
    "java": "Debian's default-jdk-headless",
    "node": "Debian's nodejs",
    **dict.fromkeys(("etcd", "kube-apiserver", "kubectl", "helm"), _KUBERNETES),
    "docker-compose": "conda-forge's docker-compose",
}


def missing(advice):
    if os.environ.get("CI"):
        pytest.fail(f"In CI nothing may be skipped: {advice}")
    pytest.skip(advice)


def program(name):
    folders = [TOOLS / "kube/bin", *sorted(Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    return found or missing(f"install {_PACKAGES.get(name, name)}, or run .ci/install")


def tool_folder(name, what):
    folder = TOOLS / name
    return folder if folder.exists() else missing(f"run .ci/install to get {what}")


def spark_home():
    program("java")
    return tool_folder("spark/pyspark", "PyPI's pyspark")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, what, seconds=90):
    """The limit only keeps a broken test from hanging; no test measures speed."""
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return outcome


def is_our_setting(name):
    others = ("DATABASE_URL", "REDIS_URL", "KUBECONFIG", "KUBERNETES_SERVICE_HOST")
    return name.startswith(("SPARKGAUGE_", "CELERY_")) or name in others
