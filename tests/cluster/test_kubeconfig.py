"""Authentication plugins and proxies, against stand-ins on loopback."""

import json
import select
import socket
import socketserver
import sys
import threading

import pytest

from sizing.base.source_error import SourceError
from sizing.cluster import kubeconfig
from sizing.cluster.client import Address
from sizing.cluster.reader import read_snapshot
from tests.support.fake_api_server import FakeApiServer, write_kubeconfig
from tests.support.objects import quota
from tests.support.programs import free_port

# Counts its runs, and gives each a token of its own.
COUNTING = """
import json, os, pathlib, sys
request = json.loads(os.environ["KUBERNETES_EXEC_INFO"])
assert request["spec"] == {"interactive": False}
runs = pathlib.Path("runs")
runs.write_text(runs.read_text() + "+" if runs.exists() else "+")
status = {"token": runs.read_text(), "expirationTimestamp": sys.argv[1]}
print(json.dumps(request | {"status": status}))
"""


@pytest.fixture
def server():
    with FakeApiServer([quota("etl", {"pods": "5"})]) as fake:
        yield fake


def read(folder, cluster, *command):
    path = folder / "kubeconfig"
    write_kubeconfig(path, prod={"cluster": cluster})
    if command:
        config = json.loads(path.read_text())
        plugin = {"command": command[0], "args": command[1:]}
        plugin["apiVersion"] = "client.authentication.k8s.io/v1"
        config["users"][0]["user"] = {"exec": plugin}
        path.write_text(json.dumps(config))
    return read_snapshot(Address(str(path), "prod"), ["etl"], "2025-03-01T00:00:00Z", lambda: None)


def failure(*arguments):
    with pytest.raises(SourceError) as raised:
        read(*arguments)
    return raised.value.code, str(raised.value)


def test_a_plugins_token_is_sent_and_kept_while_it_lasts(server, tmp_path):
    read(tmp_path, {"server": server.url}, sys.executable, "-c", COUNTING, "2999-01-01T00:00:00Z")
    assert server.authorizations == {"Bearer +"}


def test_a_plugin_is_run_again_when_its_token_has_expired(server, tmp_path):
    read(tmp_path, {"server": server.url}, sys.executable, "-c", COUNTING, "2001-01-01T00:00:00Z")
    assert len(server.authorizations) == len(server.requests) > 1


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (["no-such-plugin", "hunter2"], "plugin-missing", "'no-such-plugin' is not installed"),
        (["./kubeconfig"], "plugin-failed", "cannot be run"),
        (["sh", "-c", "echo hunter2 >&2; exit 3"], "plugin-failed", "exit code 3"),
        (["sh", "-c", "echo hunter2"], "plugin-failed", "printed no credential"),
    ],
)
def test_a_plugin_that_fails_is_named_and_nothing_is_sent(server, tmp_path, command, code, words):
    found, message = failure(tmp_path, {"server": server.url}, *command)
    assert (found, words in message, "hunter2" in message) == (code, True, False)
    assert server.requests == []


def test_a_plugin_that_hangs_is_ended_with_its_children(server, tmp_path, monkeypatch):
    monkeypatch.setattr(kubeconfig, "PLUGIN_SECONDS", 2)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        child = f"import socket; socket.create_connection({listener.getsockname()}).recv(1)"
        command = ["sh", "-c", '"$0" -c "$1" & wait', sys.executable, child]
        code, message = failure(tmp_path, {"server": server.url}, *command)
        assert (code, "plugin 'sh' gave no answer" in message) == ("timeout", True)
        listener.settimeout(30)
        with listener.accept()[0] as connection:
            connection.settimeout(30)
            assert connection.recv(1) == b""


class SocksHandler(socketserver.BaseRequestHandler):
    """RFC 1928, for a CONNECT by name. Every name leads to the stand-in API server."""

    def handle(self):
        client = self.request
        client.recv(client.recv(2)[1])
        client.sendall(b"\5\0")
        self.server.names.add(client.recv(client.recv(5)[4]).decode())
        client.recv(2)
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(self.server.upstream) as upstream:
            while True:
                source = select.select([client, upstream], [], [])[0][0]
                if not (data := source.recv(2**16)):
                    return
                (upstream if source is client else client).sendall(data)


def test_a_socks_proxy_resolves_the_name_and_carries_the_requests(server, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost")
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), SocksHandler) as proxy:
        proxy.names, proxy.upstream, proxy.daemon_threads = set(), server.server_address, True
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        cluster = {"server": f"http://localhost:{server.server_port}"}
        cluster["proxy-url"] = f"socks5://127.0.0.1:{proxy.server_address[1]}"
        try:
            snapshot = read(tmp_path, cluster)
        finally:
            proxy.shutdown()
    assert (proxy.names, len(snapshot.namespaces["etl"].quotas)) == ({"localhost"}, 1)


@pytest.mark.parametrize(
    ("scheme", "code"),
    [("socks5", "unreachable"), ("http", "unreachable"), ("ftp", "bad-kubeconfig")],
)
def test_a_proxy_that_cannot_be_used_is_blamed(server, tmp_path, scheme, code):
    cluster = {"server": server.url, "proxy-url": f"{scheme}://me:hunter2@127.0.0.1:{free_port()}"}
    found, message = failure(tmp_path, cluster)
    assert (found, "proxy" in message, "hunter2" in message) == (code, True, False)
    assert server.requests == []
