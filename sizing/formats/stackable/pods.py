"""A role's pod: the containers that the operator adds, with `podOverrides` merged over them."""

from copy import deepcopy
from typing import Any

from sizing.core.changes import difference, merge_patch, value_at
from sizing.core.job import RoleName
from sizing.core.values import Json
from sizing.formats.manifest import Manifest
from sizing.formats.pod_templates import in_stated_order, read_embedded
from sizing.formats.yamltext.draft import Draft

MAIN_NAME = "spark"

_CONTAINER_LISTS = ("containers", "initContainers")
_AFFINITIES = ("nodeAffinity", "podAffinity", "podAntiAffinity")
_CAUSES = (
    ("image",),
    ("deps", "requirements"),
    ("s3connection",),
    ("logFileDirectory",),
    ("vectorAggregatorConfigMapName",),
    ("driver", "config", "logging", "enableVectorAgent"),
    ("executor", "config", "logging", "enableVectorAgent"),
)


def _container(name: str, cpu_limit: str, memory: str) -> Json:
    resources = {
        "requests": {"cpu": "250m", "memory": memory},
        "limits": {"cpu": cpu_limit, "memory": memory},
    }
    return {"name": name, "resources": resources}


def container_causes(spec: Json) -> Json:
    causes = Draft({})
    for path in _CAUSES:
        causes.put(path, value_at(spec, path))
    kept: Json = causes.data
    return kept


def operator_pod(spec: Json, role: RoleName) -> Json:
    """What the operator puts in the template before any override."""
    init = []
    if spec.get("image"):
        init.append(_container("job", "500m", "128Mi"))
    if value_at(spec, ("deps", "requirements")):
        init.append(_container("requirements", "1", "1024Mi"))
    if _has_ca_from_secret_class([spec.get("s3connection"), spec.get("logFileDirectory")]):
        init.append(_container("tls", "1", "1024Mi"))
    pod: Json = {"containers": [{"name": MAIN_NAME}]}
    if value_at(spec, (role, "config", "logging", "enableVectorAgent")) is True:
        pod["containers"].append(_container("vector", "500m", "128Mi"))
    stated = {name: value_at(spec, (role, "config", "affinity", name)) for name in _AFFINITIES}
    pod["affinity"] = {name: rules for name, rules in stated.items() if rules}
    pod["initContainers"] = init
    selector = value_at(spec, (role, "config", "affinity", "nodeSelector"))
    pod["nodeSelector"] = selector or value_at(spec, (role, "nodeSelector"))
    return {key: value for key, value in pod.items() if value}


def _has_ca_from_secret_class(data: Any) -> bool:
    if isinstance(data, dict):
        is_here = bool(value_at(data, ("caCert", "secretClass")))
        return is_here or _has_ca_from_secret_class(list(data.values()))
    return isinstance(data, list) and any(map(_has_ca_from_secret_class, data))


def read_pod(manifest: Manifest, role: RoleName) -> None:
    path = ("spec", role, "podOverrides")
    base = operator_pod(manifest.mapping(("spec",)), role)
    overrides = read_embedded(manifest, role, path)
    manifest.mapping(("spec", role, "config", "affinity"))
    pod = merge_patch(base, {k: v for k, v in overrides.items() if k not in _CONTAINER_LISTS})
    for name in _CONTAINER_LISTS:
        if stated := overrides.get(name):
            pod[name] = _merged_by_name(base.get(name, []), stated)
    if pod != {"containers": [{"name": MAIN_NAME}]}:
        manifest.sheet.state((role, "template"), pod, manifest.place(path))


def _merged_by_name(own: list[Json], overrides: list[Json]) -> list[Json]:
    by_name = {each["name"]: each for each in own}
    for each in overrides:
        name = str(each.get("name"))
        by_name[name] = merge_patch(by_name.get(name), each)
    return list(by_name.values())


def write_pod(draft: Draft, role: RoleName, template: Json | None) -> None:
    """`podOverrides` gets what the operator would not do by itself."""
    base, pod = operator_pod(draft.get(("spec",)), role), deepcopy(template or {})
    overrides = {k: v for k, v in pod.items() if k not in _CONTAINER_LISTS and v != base.get(k)}
    for name in _CONTAINER_LISTS:
        own = {each["name"]: each for each in base.get(name, ())}
        changed = [
            {"name": each.get("name")} | difference(own.get(each.get("name"), {}), each)
            for each in pod.get(name) or ()
            if each != own.get(each.get("name"))
        ]
        overrides |= {name: changed} if changed else {}
    path = ("spec", role, "podOverrides", "spec")
    draft.put(path, in_stated_order(overrides, draft.get((*path, "containers"))) or None)
