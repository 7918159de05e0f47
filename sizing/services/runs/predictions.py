"""The model of a profile's stored runs."""

from datetime import datetime
from functools import lru_cache

import msgspec

from sizing.eventlog.prediction.model import MAX_RUNS, Model
from sizing.eventlog.summary import RunSummary
from sizing.eventlog.timings import TimedRun, unpack
from sizing.models import Profile, Run

# Some may have failed.
_RUNS_LOADED = 2 * MAX_RUNS


def model_of(profile: Profile) -> Model:
    """Cached by the runs' own rows, with all that it has replayed: a slider asks at every move."""
    return _model(tuple(profile.runs.values_list("pk", "stored_at")[:_RUNS_LOADED]))


@lru_cache(maxsize=16)
def _model(stamp: tuple[tuple[int, datetime], ...]) -> Model:
    rows = Run.objects.filter(pk__in=dict(stamp)).values_list("summary_json", "packed_timings")
    return Model(
        TimedRun(msgspec.json.decode(summary, type=RunSummary), unpack(packed) if packed else None)
        for summary, packed in rows
    )
