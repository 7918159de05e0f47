import json
import logging
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from sparkgauge.environment import Environment, read_environment
from sparkgauge.logs import Formatter
from tests.support.programs import ROOT

LOGIN = {
    "SPARKGAUGE_LOGIN": "true",
    "SPARKGAUGE_URL": "https://a.example",
    "SPARKGAUGE_SECRET_KEY": "k" * 50,
}


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"SPARKGAUGE_LOGIN": "ture"}, "SPARKGAUGE_LOGIN"),
        ({"SPARKGAUGE_LOGNI": "true"}, "The nearest is SPARKGAUGE_LOGIN"),
        (LOGIN | {"SPARKGAUGE_SECRET_KEY": ""}, "needs SPARKGAUGE_SECRET_KEY"),
        (LOGIN | {"SPARKGAUGE_SECRET_KEY": "hunter2"}, "SPARKGAUGE_SECRET_KEY"),
        (LOGIN | {"SPARKGAUGE_URL": "a.example"}, "SPARKGAUGE_URL"),
        (
            LOGIN | {"SPARKGAUGE_OIDC_ISSUER": "https://id.example"},
            "needs SPARKGAUGE_OIDC_CLIENT_ID",
        ),
        ({"SPARKGAUGE_URL": "https://a.example"}, "needs SPARKGAUGE_LOGIN"),
        ({"SPARKGAUGE_SECRET_KEY_FILE": "/no/such/file"}, "SPARKGAUGE_SECRET_KEY_FILE"),
        ({"REDIS_URL": "amqp://u:hunter2@a.example"}, "REDIS_URL: Expected a redis://"),
        ({"SPARKGAUGE_REDIS_URL": "redis://:hunter2@a.example"}, "The nearest is REDIS_URL"),
        ({"DATABASE_URL": "mysql://u:hunter2@a.example"}, "DATABASE_URL"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(variables, named):
    with pytest.raises(ImproperlyConfigured, match=named) as raised:
        read_environment(variables)
    assert "hunter2" not in str(raised.value)


def test_a_secret_can_come_from_a_file(tmp_path):
    (tmp_path / "key").write_text("s" * 50 + "\n")
    assert (
        read_environment({"SPARKGAUGE_SECRET_KEY_FILE": str(tmp_path / "key")}).secret_key
        == "s" * 50
    )


def test_what_kubernetes_sets_for_a_service_of_our_name_is_no_typo():
    links = {
        "SPARKGAUGE_PORT": "tcp://192.0.2.1:80",
        "SPARKGAUGE_REDIS_SERVICE_HOST": "192.0.2.2",
        "SPARKGAUGE_PORT_80_TCP_ADDR": "x",
    }
    assert read_environment(links) == Environment()


def test_every_setting_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    assert [name for name in Environment.__struct_encode_fields__ if f"`{name}`" not in page] == []


def test_a_log_line_has_no_exception_text_and_no_password_of_a_url():
    secret = "hunter2"
    try:
        raise ValueError(secret)
    except ValueError:
        record = logging.LogRecord(
            "a", logging.ERROR, "", 0, "lost %s", (f"redis://:{secret}@a",), sys.exc_info()
        )
    line = Formatter(as_json=True).format(record)
    assert secret not in line
    assert (json.loads(line)["message"], json.loads(line)["exception"]) == (
        "lost redis://:*********(redacted)@a",
        "ValueError",
    )
