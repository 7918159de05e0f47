"""The model of a profile's stored runs."""

import math
from datetime import datetime
from functools import lru_cache

import msgspec

from sizing.eventlog.prediction.fleet import fleet_of
from sizing.eventlog.prediction.model import MAX_RUNS, Model
from sizing.eventlog.summary import RunSummary
from sizing.eventlog.timings import TimedRun, unpack
from sizing.eventlog.usage import workload_of
from sizing.models import Profile, Run
from sizing.planning.schedules import WEEK_MINUTES

# Some may have failed.
_RUNS_LOADED = 2 * MAX_RUNS


def model_of(profile: Profile) -> Model:
    """Cached by the runs' own rows, with all that it has replayed: a slider asks at every move."""
    return _model(tuple(profile.runs.values_list("pk", "stored_at")[:_RUNS_LOADED]))


def slow_minutes(profile: Profile) -> int | None:
    """What a plan has to allow for a run at a size that no run has had, if its runs can tell."""
    model, workload = model_of(profile), workload_of(profile.head.job)
    if model.why_not or not workload:
        return None
    fleet = fleet_of(workload)
    if any(run.fleet.slots == fleet.slots for run in model.runs):
        return None
    return min(math.ceil(model.estimate(fleet).seconds.high / 60), WEEK_MINUTES)


@lru_cache(maxsize=16)
def _model(stamp: tuple[tuple[int, datetime], ...]) -> Model:
    rows = Run.objects.filter(pk__in=dict(stamp)).values_list("summary_json", "packed_timings")
    return Model(
        TimedRun(msgspec.json.decode(summary, type=RunSummary), unpack(packed) if packed else None)
        for summary, packed in rows
    )
