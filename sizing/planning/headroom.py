"""The ResourceQuota that a plan would have to ask for."""

from msgspec.structs import replace

from sizing.core.fit.snapshot import Quota
from sizing.core.quantity import GIB, ONE, is_bytes
from sizing.planning.loads import QuotaKey

_OBJECT_KEYS = ("services", "configmaps", "secrets", "persistentvolumeclaims", "requests.storage")


def with_headroom(quota: Quota, peaks: dict[QuotaKey, int], headroom_percent: int) -> Quota:
    """Keys that the plan does not charge keep their limits."""
    hard = dict(quota.hard) if quota.name else {}
    for key, limit in quota.hard.items():
        if peak := peaks.get((quota.name, key)):
            unit = GIB if is_bytes(key) else ONE
            needed = -(-peak * (100 + headroom_percent) // (100 * unit)) * unit
            hard[key] = max(needed, limit) if _counts_finished_runs(key) else needed
    return replace(quota, name=quota.name or "spark", hard=hard)


def _counts_finished_runs(key: str) -> bool:
    """An operator keeps past runs, and their objects count until they are deleted."""
    return key.startswith("count/") or key.rpartition("/")[2] in _OBJECT_KEYS
