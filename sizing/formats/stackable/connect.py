"""SparkConnectServer: a server in client mode, whose executors get their memory limit as heap.

The rules are those of the operator's connect/server.rs, executor.rs and crd.rs.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from functools import partial

from sizing.base.json_paths import value_at
from sizing.base.patterns import deferred
from sizing.base.values import Json
from sizing.core.spark import keys
from sizing.formats import flat
from sizing.formats.builder import Place
from sizing.formats.flat import Key
from sizing.formats.found_job import Edit, Reading
from sizing.formats.manifest import METADATA_FIELDS, Manifest
from sizing.formats.pod_templates import read_embedded
from sizing.formats.stackable import FORMAT as OPERATOR
from sizing.formats.stackable import pods, schema, shell
from sizing.formats.stackable.shapes import CURRENT
from sizing.formats.stackable.volumes import secret_classes, secret_volumes
from sizing.formats.syntax.shell.submit_call import CONF_FLAGS, FLAGS
from sizing.formats.syntax.yaml.draft import Draft
from sizing.formats.syntax.yaml.tree import Path

KIND = "SparkConnectServer"
FORMAT = "stackable-connect"

_ARGS: Path = ("spec", "args")
_FIELDS: dict[Key, Path] = {
    **METADATA_FIELDS,
    flat.SPARK_VERSION: ("spec", "image", "productVersion"),
    keys.IMAGE: ("spec", "image", "custom"),
}
# Each is passed to Spark as it is written, or else this default.
_EXECUTOR_FIELDS: dict[Key, tuple[Path, str]] = {
    keys.EXECUTOR.cpu_request: (CURRENT.resource("executor", "cpu", "min"), "1"),
    keys.EXECUTOR.cpu_limit: (CURRENT.resource("executor", "cpu", "max"), "1"),
    keys.EXECUTOR.heap: (CURRENT.resource("executor", "memory", "limit"), "1024m"),
}
# Where the server's container has each of its resources, and the default.
_SERVER_FIELDS: dict[Path, tuple[tuple[str, str], str]] = {
    ("requests", "cpu"): (("cpu", "min"), "250m"),
    ("limits", "cpu"): (("cpu", "max"), "1"),
    ("requests", "memory"): (("memory", "limit"), "1024Mi"),
    ("limits", "memory"): (("memory", "limit"), "1024Mi"),
}
_SECTIONS: dict[Key, str] = {flat.SERVER_TEMPLATE: "server", ("executor", "template"): "executor"}
_ROLE_NAMES = (
    "cliOverrides", "config", "configOverrides", "envOverrides", "jvmArgumentOverrides",
    "podOverrides", "roleConfig",
)  # fmt: skip
_MEANT = dict.fromkeys(("replicas", "instances"), f"{keys.INSTANCES} in configOverrides")
_MEANT |= {"resources": "config.resources"}
# Spark reads 4G as it reads 4g. Only the capital is a quantity of bytes to Kubernetes.
_SPARK_SIZE = deferred(r"[0-9]+[mgt]", re.IGNORECASE)


def _overrides(section: str) -> Path:
    return ("spec", section, "configOverrides", "spark-defaults.conf")


def read(manifest: Manifest) -> Reading:
    builder = manifest.builder
    manifest.require(("spec",), ("image",))
    manifest.state_all(_FIELDS)
    _read_pods(manifest)
    manifest.state_map("", _overrides("server"))
    operators = {key: default for key, (_, default) in _EXECUTOR_FIELDS.items()}
    for key, value in (operators | {keys.EXECUTOR.overhead: "0"}).items():
        if builder.places(key):
            builder.overrule(key, Place("the operator's setting for executors", builder.line))
        builder.set(key, value)
    for key, (path, _) in _EXECUTOR_FIELDS.items():
        manifest.state(key, path, _as_heap if key == keys.EXECUTOR.heap else str)
    manifest.state_map("", _overrides("executor"))
    for key, value, index in _options(manifest):
        builder.set(key, value, manifest.place((*_ARGS, index)))
    builder.set(keys.DEPLOY_MODE, "client")
    sections = [("spec", name) for name in _SECTIONS.values()]
    for section in sections:
        manifest.check_names(section, _ROLE_NAMES, _MEANT)
        schema.check_resources(manifest, CURRENT.resource(section[1]))
    manifest.note_unread(("spec",), *sections, *((*each, "config") for each in sections))
    return manifest.reading(FORMAT, builder.job(OPERATOR), partial(_write, manifest))


def _as_heap(limit: str) -> str:
    return limit.lower() if _SPARK_SIZE.fullmatch(limit) else limit


def _options(manifest: Manifest) -> Iterator[tuple[Key, str, int]]:
    """Yield the settings among `args`, which bash splits, with the item that holds each value."""
    words: list[tuple[str, int]] = []
    for index in range(
        len(manifest.peek(_ARGS) or ()) if isinstance(manifest.peek(_ARGS), list) else 0
    ):
        with suppress(ValueError):
            words += [
                (word, index) for word in shell.words_in([manifest.text((*_ARGS, index)) or ""])
            ]
    settings, flags = [], []
    for at, (word, index) in enumerate(words):
        flag, equals, value = word.partition("=")
        if not equals and at + 1 < len(words):
            value, index = words[at + 1]
        if flag in CONF_FLAGS and "=" in value:
            name, _, value = value.partition("=")
            settings.append((name, value, index))
        elif isinstance(key := FLAGS.get(flag), str):
            flags.append((key, value, index))
    yield from (*settings, *flags)


def _operator_pod(spec: Json, section: str) -> Json:
    """Build what the operator makes for `server` or `executor`, before any override."""
    buckets = value_at(spec, ("connectors", "s3buckets"))
    listed = dict(enumerate(buckets)) if isinstance(buckets, list) else {}
    s3 = {"s3connection": listed | {"own": value_at(spec, ("connectors", "s3connection"))}}
    pod = pods.operator_pod({section: spec.get(section)}, section)
    pod["volumes"] = secret_volumes(s3)
    pod["initContainers"] = (
        [{"name": "tls-truststore-init"}] if secret_classes(s3, "caCert") else []
    )
    if section == "executor":  # It gets no Vector, whatever its logging says.
        del pod["containers"][1:]
    else:
        resources = Draft({})
        for place, (field, default) in _SERVER_FIELDS.items():
            resources.put(place, value_at(spec, CURRENT.resource(section, *field)[1:]) or default)
        pod["containers"][0]["resources"] = resources.data
    return {key: value for key, value in pod.items() if value}


def _read_pods(manifest: Manifest) -> None:
    spec = manifest.mapping(("spec",))
    for field, _ in _SERVER_FIELDS.values():
        manifest.text(CURRENT.resource("server", *field))
    for role, (key, section) in zip(keys.KEYS, _SECTIONS.items(), strict=True):
        manifest.mapping(("spec", section, "config", "affinity"))
        overrides = read_embedded(manifest, role, path := ("spec", section, "podOverrides"))
        pod = pods.overridden(_operator_pod(spec, section), overrides)
        if pod != {"containers": [{"name": pods.MAIN_NAME}]}:
            manifest.builder.set(key, pod, manifest.place(path))


def _write(manifest: Manifest, draft: Draft, edit: Edit) -> None:
    for key, value in edit.settings.items():
        places = manifest.builder.places(key)
        place = places[-1].handle if places else None
        if key in _SECTIONS:
            _write_pod(draft, _SECTIONS[key], deepcopy(value or {}))
        elif place and place[:-1] == _ARGS:
            old = re.escape(manifest.builder.values[key])
            names = "|".join(
                [re.escape(str(key)), *(f for f, each in FLAGS.items() if each == key)]
            )
            word = shell.quoted_word(value or "").replace("\\", "\\\\")
            if value:
                draft.put(
                    place, re.sub(rf"(^|(?:{names})[= ]){old}\b", rf"\g<1>{word}", draft.get(place))
                )
        elif key in _EXECUTOR_FIELDS:
            is_size = key == keys.EXECUTOR.heap and _SPARK_SIZE.fullmatch(value or "")
            manifest.put(draft, key, value.upper() if is_size else value, _EXECUTOR_FIELDS[key][0])
        elif key in _FIELDS:
            manifest.put(draft, key, value, _FIELDS[key])
        elif isinstance(key, str) and key != keys.DEPLOY_MODE:
            section = "executor" if ".executor." in key else "server"
            manifest.put(draft, key, value, (*_overrides(section), key))


def _write_pod(draft: Draft, section: str, template: Json) -> None:
    """Put the server's resources in its config, and all else that differs in podOverrides."""
    if section == "server":
        before = _operator_pod(draft.get(("spec",)), section)
        for place, (field, _) in _SERVER_FIELDS.items():
            old, new = (
                value_at(pod, ("containers", 0, "resources", *place)) for pod in (before, template)
            )
            if new and new != old:
                draft.put(CURRENT.resource(section, *field), new)
    pods.write_overrides(draft, section, _operator_pod(draft.get(("spec",)), section), template)
