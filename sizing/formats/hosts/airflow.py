"""The template of Airflow's SparkKubernetesOperator, which has its manifest under `spark`.

Airflow changes that before it is sent: operators/custom_object_launcher.py, in its provider
cncf.kubernetes.
"""

from collections.abc import Iterator

from sizing.base.json_paths import value_at
from sizing.base.patterns import deferred
from sizing.base.values import Json
from sizing.core.job import ROLES
from sizing.formats.format import Format, Shape
from sizing.formats.found_job import Reading
from sizing.formats.kubeflow import GROUP, application
from sizing.formats.manifest import Manifest

_PLACEMENT = {"affinity": "affinity", "tolerations": "tolerations", "node_selector": "nodeSelector"}
_MEMORY_LIMIT = deferred(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?(Gi?|m)")
_CORES = deferred(r"([0-9]{1,9})(?:\.[0-9]*)?")
# Airflow leaves room for this overhead, whatever the job's language.
_POD_PER_HEAP = 1.4


def _is_template(data: Json) -> bool:
    group = value_at(data, ("spark", "apiVersion")) or value_at(data, ("spark", "apiGroup"))
    is_application = value_at(data, ("spark", "kind")) == application.KIND
    has_spec = isinstance(value_at(data, ("spark", "spec")), dict)
    return is_application and has_spec and str(group).startswith(GROUP)


def _read(template: Manifest) -> Iterator[Reading]:
    stated, spec = template.data["spark"], dict(template.data["spark"]["spec"])
    placement = {
        field: value
        for name, field in _PLACEMENT.items()
        if (value := template.peek(("kubernetes", name)))
    }
    for role in ROLES:
        if isinstance(pod := spec.get(role), dict):
            own = {name: value for name, value in pod.items() if name != "container_resources"}
            spec[role] = own | _sizes(pod.get("container_resources")) | placement
    root = *template.root, "spark"
    yield application.read(
        Manifest(template.span, template.document, root, stated | {"spec": spec})
    )


def _sizes(resources: object) -> Json:
    request, limit = (value_at(resources, ("cpu", side)) for side in ("request", "limit"))
    memory, gpu = value_at(resources, ("memory", "limit")), value_at(resources, ("gpu",))
    if cores := _CORES.fullmatch(str(request)):
        request = int(cores[1])
    if amount := _MEMORY_LIMIT.fullmatch(str(memory)):
        limit_mib = float(amount[1]) * (1 if amount[2] == "m" else 1024)
        memory = f"{int(limit_mib / _POD_PER_HEAP)}m"
    has_gpu = value_at(gpu, ("name",)) and value_at(gpu, ("quantity",))
    sizes = {
        "cores": request,
        "coreLimit": limit and str(limit),
        "memory": memory,
        "gpu": has_gpu and gpu,
    }
    return {name: value for name, value in sizes.items() if value}


ENTRY = Format(name="airflow-template", shape=Shape(_is_template, _read))
