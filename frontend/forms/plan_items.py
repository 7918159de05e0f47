"""The forms for a plan's table of jobs, and for staggering them."""

from typing import Any

from django import forms
from django.http import QueryDict

from frontend.forms.editing import EditForm, Texts, as_input
from frontend.forms.posting import Form, Text
from sizing.planning.schedules import WEEK_MINUTES
from sizing.planning.settings import MAX_COPIES, PlannedJob
from sizing.services.errors import Conflict


class ItemForm(EditForm):
    """One row. Its inputs end in the profile's id, as in count.7, so rows may come and go."""

    count = forms.IntegerField(required=False, min_value=0, max_value=MAX_COPIES)
    shift_minutes = forms.IntegerField(
        required=False, min_value=-WEEK_MINUTES, max_value=WEEK_MINUTES
    )
    schedule = Text()
    duration_minutes = forms.IntegerField(required=False, min_value=1, max_value=WEEK_MINUTES)

    def __init__(self, job: PlannedJob, data: QueryDict) -> None:
        super().__init__(data, initial=_stored_values(job))
        self.job = job

    def add_prefix(self, field_name: str) -> str:
        return f"{field_name}.{self.job.profile}"

    def about(self, message: str) -> str:
        return f"{self.job.key}: {message}"


class StaggerForm(Form):
    """Each `shift` that the page offered is a profile's id and its minutes, as in 7:30."""

    shift = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def agrees_with(self, shifts: dict[int, int]) -> bool:
        offered = set(self.checked()["shift"])
        return not offered or offered == {f"{id}:{minutes}" for id, minutes in shifts.items()}


def texts_of(jobs: list[PlannedJob]) -> Texts:
    """What the table shows. Building a form for each of 200 rows would slow the page down."""
    return {
        f"{name}.{job.profile}": as_input(value)
        for job in jobs
        for name, value in _stored_values(job).items()
    }


def edits_by_profile(
    jobs: list[PlannedJob], post: QueryDict, shown: Texts | None
) -> dict[int, dict[str, Any]]:
    """The edits to each job. A job that was added since has none."""
    for name in (shown or {}).keys() - texts_of(jobs).keys():
        is_taken_out = post.get(f"count.{name.rpartition('.')[2]}") == "0"
        if shown and post.get(name, shown[name]) != shown[name] and not is_taken_out:
            raise Conflict(name, "This job has left the plan since you opened the page. Reload it.")
    return {
        job.profile: ItemForm(job, post).edits(shown) if f"count.{job.profile}" in post else {}
        for job in jobs
    }


def _stored_values(job: PlannedJob) -> dict[str, object]:
    return {
        "count": job.count,
        "shift_minutes": job.shift_minutes,
        "schedule": job.schedule,
        "duration_minutes": None if job.is_duration_observed else job.duration_minutes,
    }
