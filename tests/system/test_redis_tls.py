"""The broker's address as the settings give it, against a real Redis that speaks only TLS."""

import socket
import subprocess
from contextlib import suppress

import pytest
from celery import Celery
from django.core.exceptions import ImproperlyConfigured
from kombu.exceptions import OperationalError

from sparkgauge.environment import read_environment
from tests.support.certificates import self_signed
from tests.support.processes import Processes
from tests.support.programs import free_port, program, wait_for


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    """Its port and certificate, which names 127.0.0.1 and not localhost."""
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    certificate, key = self_signed(folder)
    options = ["--bind", "127.0.0.1", "--port", "0", "--tls-port", str(port), "--save", ""]
    options += ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    command = [program("redis-server"), *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(listens, "Redis")
            yield {"port": port, "ca": certificate}
        finally:
            server.kill()


def connect(url):
    broker = read_environment({"REDIS_URL": url}).broker_url()
    with Celery(broker=broker, set_as_current=False, fixups=[]).connection_for_write() as opened:
        return opened.ensure_connection(max_retries=0).default_channel.client.ping()


@pytest.mark.parametrize(
    "url",
    [
        "rediss://127.0.0.1:{port}",
        "rediss://127.0.0.1:{port}/0?ssl_cert_reqs=",
        "rediss://localhost:{port}/0?ssl_ca_certs={ca}",
    ],
)
def test_an_unknown_authority_or_another_name_is_refused(redis, url):
    with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
        connect(url.format(**redis))


@pytest.mark.parametrize(
    "url",
    [
        "rediss://127.0.0.1:{port}/0?ssl_ca_certs={ca}",
        "rediss://localhost:{port}/0?ssl_ca_certs={ca}&ssl_check_hostname=false",
        "rediss://127.0.0.1:{port}/0?ssl_cert_reqs=none",
        "rediss://127.0.0.1:{port}/0?ssl_cert_reqs=CERT_NONE",
    ],
)
def test_an_address_names_its_authority_or_opts_out(redis, url):
    assert connect(url.format(**redis))


def test_a_mistyped_check_does_not_pass_for_none():
    environment = read_environment({"REDIS_URL": "rediss://127.0.0.1?ssl_cert_reqs=require"})
    with pytest.raises(ImproperlyConfigured, match="one of required, optional, none"):
        environment.broker_url()


def test_a_worker_says_why_it_does_not_trust_the_broker(redis, tmp_path):
    with Processes(tmp_path, REDIS_URL=f"rediss://127.0.0.1:{redis['port']}") as processes:
        processes.start("worker")
        assert wait_for(lambda: "CERTIFICATE_VERIFY_FAILED" in processes.log, "the refusal")
