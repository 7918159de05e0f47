"""Slips in hand-written objects. The API server refuses each; here it would let every job fit."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import lru_cache

from msgspec import ValidationError

from sizing.base.json_paths import value_at
from sizing.base.values import InvalidInput, Json, invalid_input, quoted
from sizing.core.kube.quantity import CPU, DISK, MEMORY
from sizing.core.kube.quota_rules import check_quota_key, quota_amount
from sizing.core.snapshot import objects as kube
from sizing.core.snapshot.resources import RESOURCES

# Any other name must have a slash in it, as nvidia.com/gpu has.
_RESOURCES = (CPU, MEMORY, DISK, "storage")
_SCOPES = (
    *("Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass"),
    *("CrossNamespacePodAffinity", "VolumeAttributesClass"),
)
_LIMIT_TYPES = ("Container", "Pod", "PersistentVolumeClaim")
# The likeness of Noed to Node. No two of the core kinds are as alike.
_NEAR_MISS = 0.75


@contextmanager
def naming_faults(kind: str, name: object, field: str | None = None) -> Iterator[None]:
    """Turn what is wrong with one object into an InvalidInput that names it."""
    try:
        yield
    except (ValueError, InvalidInput) as error:
        problem = invalid_input(error) if isinstance(error, ValidationError) else error
        message = f"{kind} {name or '(unnamed)'}: {str(problem).removesuffix('.')}."
        raise InvalidInput(field, message) from None


@lru_cache(maxsize=256)
def kind_meant(kind: str, group: str) -> str | None:
    """Return the kind of which this is a misspelling. Other API groups have kinds of their own."""
    known = {e.kind.lower(): e.kind for e in RESOURCES if "." not in group or group == e.group}
    nearest = get_close_matches(kind.lower(), known, 1, _NEAR_MISS)
    return known[nearest[0]] if nearest else None


def check_layout(kind: str, data: Json) -> None:
    field = {"ResourceQuota": "hard", "LimitRange": "limits"}.get(kind)
    if isinstance(hard := value_at(data, ("spec", "hard")), dict):
        for key in (key for key, amount in hard.items() if isinstance(amount, dict)):
            raise ValueError(f"{quoted(key)} holds a mapping; write keys such as requests.memory")
    if field is None or any(value_at(data, (part, field)) for part in ("spec", "status")):
        return
    known = {"apiVersion", "kind", "metadata", "spec", "status", "scopes", "scopeSelector", field}
    names = {*data, *(data["spec"] if isinstance(data.get("spec"), dict) else ())}
    if field in data or names - known or value_at(data, ("metadata", "spec")):
        raise ValueError(f"it has no spec.{field}; check its spelling and indentation")


def check_names(item: kube.ClusterObject) -> None:
    """An object that has a uid came from an API server, which may know newer names."""
    if item.metadata.uid:
        return
    if isinstance(item, kube.QuotaObject):
        selector = item.spec.scope_selector or kube.ScopeSelector()
        selected = [each.scope_name for each in selector.match_expressions or ()]
        for key, quantity in (item.spec.hard or {}).items():
            check_quota_key(key)
            quota_amount(key, quantity)
        _require_known([*(item.spec.scopes or ()), *selected], _SCOPES, "scope")
    elif isinstance(item, kube.LimitRangeObject):
        for each in item.spec.limits or ():
            _require_known([each.type], _LIMIT_TYPES, "type of limit")
            for amounts in (each.min, each.max, each.default, each.default_request):
                _require_known(amounts or {}, _RESOURCES, "resource")


def _require_known(names: Iterable[str], known: tuple[str, ...], what: str) -> None:
    for name in names:
        if name not in known and "/" not in name and "hugepages-" not in name:
            [nearest] = get_close_matches(name[:80], known, 1, 0)
            raise ValueError(f"Kubernetes has no {what} {quoted(name)}. The nearest is {nearest}")
