"""Pages and their forms through Django's test client, posted as the pages' script posts them."""

import html
import json

from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.client import Api


class Visitor(Api):
    def __init__(self, user=None):
        super().__init__()
        if user:
            self.client.force_login(user)

    def text(self, path):
        response = self.client.get(path)
        assert response.status_code == 200, response.content
        return html.unescape(response.text)

    def post(self, path, **fields):
        return self.client.post(path, fields, headers={"X-Requested-With": "tests"})

    def submit(self, path, **fields):
        """The message that the next page shows."""
        response = self.post(path, **fields)
        assert response.status_code == 200, response.content
        self.client.cookies.pop("messages", None)
        return " ".join(map(str, get_messages(response.wsgi_request)))

    def refusal(self, path, **fields):
        """The status, the field and the message."""
        response = self.post(path, **fields)
        [error] = response.json()["errors"]
        return response.status_code, error["field"], error["message"]

    def activity(self, action):
        """The details of such events, oldest first."""
        events = self.ok("GET", "audit/")["results"]
        return [each["detail"] for each in reversed(events) if each["action"] == action]


def listing(*objects):
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})


def listing_file(*objects):
    return SimpleUploadedFile("objects.json", listing(*objects).encode())
