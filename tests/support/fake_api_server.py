"""A stand-in API server, for what a real one cannot be made to do on cue."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class FakeApiServer(ThreadingHTTPServer):
    """`interfere(resource, query)` may wait, and may return a status to answer with instead."""

    def __init__(self, objects=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.objects, self.requests = list(objects), []
        self.authorizations = set()
        self.interfere = lambda resource, query: None
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients are killed in mid-request on purpose."""

    def page(self, resource, start, limit):
        kind = resource.removesuffix("es" if resource.endswith("sses") else "s")
        matching = [each for each in self.objects if each["kind"].lower() == kind]
        return matching[start : start + limit], len(matching)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        resource = address.path.rpartition("/")[2]
        query = {name: values[0] for name, values in parse_qs(address.query).items()}
        self.server.requests.append(resource)
        self.server.authorizations.add(self.headers["Authorization"])
        status = self.server.interfere(resource, query) or 200
        start, limit = int(query.get("continue", 0)), int(query.get("limit", 0))
        items, total = self.server.page(resource, start, limit)
        metadata = {"continue": str(start + limit)} if start + limit < total else {}
        body = json.dumps({"metadata": metadata, "items": items}).encode()
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def write_kubeconfig(path, **contexts):
    """Each context is a server's URL, or a dict of `cluster`, `token` and `namespace`."""
    config = {"apiVersion": "v1", "kind": "Config", "clusters": [], "users": [], "contexts": []}
    for name, given in contexts.items():
        parts = {"cluster": {"server": given}} if isinstance(given, str) else given
        config["clusters"].append({"name": name, "cluster": parts["cluster"]})
        config["users"].append({"name": name, "user": {"token": parts.get("token", "none")}})
        context = {"cluster": name, "user": name, "namespace": parts.get("namespace", "default")}
        config["contexts"].append({"name": name, "context": context})
    path.write_text(json.dumps(config | {"current-context": next(iter(contexts))}))
    return str(path)
