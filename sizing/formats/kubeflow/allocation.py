"""The `dynamicAllocation` section, which says nothing unless its own `enabled` is true."""

from msgspec.structs import replace

from sizing.base.values import boolean, is_on
from sizing.core.job import Job
from sizing.core.spark import keys
from sizing.formats.flat import Flat, Key
from sizing.formats.manifest import Manifest
from sizing.formats.syntax.yaml.draft import Draft
from sizing.formats.syntax.yaml.tree import Path

SECTION = "dynamicAllocation"

_FIELDS: dict[Key, Path] = {
    keys.DYNAMIC: (SECTION, "enabled"),
    keys.INITIAL_EXECUTORS: (SECTION, "initialExecutors"),
    keys.MIN_EXECUTORS: (SECTION, "minExecutors"),
    keys.MAX_EXECUTORS: (SECTION, "maxExecutors"),
    keys.SHUFFLE_TRACKING: (SECTION, "shuffleTrackingEnabled"),
}
_TIMEOUT = "spark.dynamicAllocation.shuffleTracking.timeout"
_NAMES = [*(str(path[1]) for path in _FIELDS.values()), "shuffleTrackingTimeout"]


def read(manifest: Manifest, spec: Path) -> bool:
    """Whether the section is in effect."""
    manifest.check_names((*spec, SECTION), _NAMES, {})
    enabled = manifest.text((*spec, SECTION, "enabled"))
    if enabled is None or boolean(enabled) is False:
        return False
    if manifest.peek((*spec, *_FIELDS[keys.SHUFFLE_TRACKING])) is None:
        manifest.builder.set(keys.SHUFFLE_TRACKING, "true")
    manifest.state_all({**_FIELDS, _TIMEOUT: (SECTION, "shuffleTrackingTimeout")}, spec)
    return True


def without_idle_section(before: Job, job: Job) -> Job:
    """Turned off, the section keeps its figures, so they need no place in sparkConf."""
    in_conf = set(before.declared.facts.untyped_keys)
    was_on = keys.DYNAMIC not in in_conf and is_on(before.conf, keys.DYNAMIC)
    if not was_on or is_on(job.conf, keys.DYNAMIC):
        return job
    idle = {*_FIELDS, _TIMEOUT} - in_conf
    return replace(job, conf={key: value for key, value in job.conf.items() if key not in idle})


def write(manifest: Manifest, draft: Draft, spec: Path, settings: Flat) -> Flat:
    """Writes what belongs in the section, and returns the other settings."""
    rest, enabled = dict(settings), (*spec, SECTION, "enabled")
    if is_on(rest, keys.DYNAMIC):
        # In sparkConf the operator would overlook it, and add one static executor.
        manifest.put(draft, keys.DYNAMIC, None, None)
        draft.put(enabled, True)
        del rest[keys.DYNAMIC]
    elif keys.DYNAMIC in rest and boolean(draft.get(enabled)):
        draft.put(enabled, False)
        return {key: value for key, value in rest.items() if key not in _FIELDS}
    if boolean(draft.get(enabled)):
        for key in [key for key in _FIELDS if key in rest]:
            if key == keys.SHUFFLE_TRACKING and rest[key] is not None:
                draft.put((*spec, *_FIELDS[key]), bool(boolean(rest.pop(key))))
            else:
                manifest.put(draft, key, rest.pop(key), (*spec, *_FIELDS[key]))
    return rest
