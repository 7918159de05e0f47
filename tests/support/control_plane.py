"""A real etcd, API server, controller manager and scheduler on loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.programs import ROOT, program

_SCRIPT = ROOT / "tests/reference/kubernetes/control-plane"


class ControlPlane:
    def __init__(self, folder):
        self.folder = folder
        self.kubeconfig = folder / "kubeconfig"

    def __enter__(self):
        self._run_script("up")
        return self

    def __exit__(self, *_):
        self._run_script("down")

    def _run_script(self, action):
        environment = os.environ | {"KUBE_BIN": str(Path(program("kube-apiserver")).parent)}
        subprocess.run([sys.executable, _SCRIPT, action, self.folder], env=environment, check=True)

    def try_kubectl(self, *arguments, stdin=None):
        command = [program("kubectl"), f"--kubeconfig={self.kubeconfig}"]
        command += [f"--cache-dir={self.folder / 'cache'}", *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)

    def kubectl(self, *arguments, stdin=None):
        done = self.try_kubectl(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def create(self, *objects):
        listed = {"apiVersion": "v1", "kind": "List", "items": objects}
        self.kubectl("create", "-f", "-", stdin=json.dumps(listed))

    def get(self, *arguments):
        return json.loads(self.kubectl("get", *arguments, "-o", "json"))
