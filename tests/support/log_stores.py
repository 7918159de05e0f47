"""Log stores on loopback: moto's S3, Spark's own History Server, and a proxy that misbehaves."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import boto3
import requests

from tests.support.programs import free_port, spark_home, wait_for

DIRECT = requests.Session()
DIRECT.trust_env = False


@contextmanager
def _serving(command, is_ready, **variables):
    def answers():
        with suppress(requests.RequestException):
            return is_ready()

    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, env=os.environ | variables, stdout=quiet, stderr=quiet
    ) as server:
        try:
            wait_for(answers, command[-1], 180)
            yield
        finally:
            server.terminate()


@contextmanager
def s3_server(logs):
    """Yields its endpoint. The folder's files are at s3://lake/events/."""
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    with _serving(command, lambda: DIRECT.get(f"{url}/moto-api/").ok):
        keys = {"aws_access_key_id": "a", "aws_secret_access_key": "b"}
        s3 = boto3.client("s3", "us-east-1", endpoint_url=url, **keys)
        s3.create_bucket(Bucket="lake")
        s3.put_object(Bucket="lake", Key="events/", Body=b"")
        for path in (each for each in logs.rglob("*") if each.is_file()):
            key = f"events/{path.relative_to(logs)}"
            s3.put_object(Bucket="lake", Key=key, Body=path.read_bytes())
        yield url


def aws_variables(endpoint, folder):
    """Everything is explicit, so that no client looks for a profile or a metadata service."""
    return {
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": "a",
        "AWS_SECRET_ACCESS_KEY": "b",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(folder / "aws-config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(folder / "aws-credentials"),
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }


@contextmanager
def history_server(logs, applications):
    """Yields its address, once it lists so many applications."""
    url = f"http://127.0.0.1:{(port := free_port())}"
    options = f"-Dspark.history.fs.logDirectory={logs} -Dspark.history.ui.port={port}"
    with _serving(
        [spark_home() / "bin/spark-class", "org.apache.spark.deploy.history.HistoryServer"],
        lambda: len(DIRECT.get(f"{url}/api/v1/applications").json()) == applications,
        SPARK_HOME=str(spark_home()),
        SPARK_HISTORY_OPTS=f"{options} -XX:TieredStopAtLevel=1",
        SPARK_LOCAL_IP="127.0.0.1",
    ):
        yield url


class Proxy(ThreadingHTTPServer):
    """Passes requests on, unless `interfere(path, headers)` gives a status and headers."""

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.target, self.requests, self.interfere = target, [], lambda path, headers: None
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Forwarder(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        if own := self.server.interfere(self.path, self.headers):
            (status, headers), body = own, b""
        else:
            url, sent = self.server.target + self.path, dict(self.headers)
            answer = DIRECT.request(self.command, url, headers=sent)
            status, body = answer.status_code, answer.content
            dropped = ("transfer-encoding", "content-encoding", "date", "server")
            headers = {k.lower(): v for k, v in answer.headers.items() if k.lower() not in dropped}
        self.send_response(status)
        length = {"content-length": len(body)} if self.command == "GET" else {}
        for name, value in (headers | length).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass
