"""From the page's state to the jobs and results that it shows."""

import json
from functools import cached_property
from urllib.parse import urlencode

from msgspec.structs import replace

from frontend.workbench import examples, links
from frontend.workbench.controls import changes_for_field
from frontend.workbench.state import State, Step
from sizing.core.build import build_workload
from sizing.core.changes import apply, changes_between
from sizing.core.findings import Refusal
from sizing.core.fit.target import Target
from sizing.core.job import Job
from sizing.core.job_json import parse_job
from sizing.core.redaction import masked_job, masked_places, unmasked
from sizing.core.result import Result
from sizing.core.size import size
from sizing.core.values import Json
from sizing.core.what_if import Move, changes_for
from sizing.core.workload import Workload
from sizing.formats import exporting
from sizing.formats.reading import read_strictly
from sizing.formats.sheet import Reading
from sizing.formats.source import ReadOptions, Source, decode
from sizing.models import Actor, Cluster
from sizing.services import profiles, snapshots
from sizing.services.access import one


class Bench:
    """Raises Unreadable for a source with no job that can be read."""

    def __init__(self, actor: Actor, state: State) -> None:
        self.actor, self.state = actor, state
        self.profile = profiles.find(actor, state.profile) if state.profile else None
        self.revision = None
        if self.profile:
            is_newest = state.revision in (None, self.profile.revision)
            self.revision = (
                self.profile.head
                if is_newest
                else one(self.profile.revisions.all(), number=state.revision)
            )
        self.readings: list[Reading] = []
        self.base, self._pasted = self._starting_point()
        # The newest job on the way that had pods, and the moves made since.
        self.last_built: Workload | None = None
        self.moves_since: list[Move] = []
        self._advance(self.base)
        for step in state.steps:
            self._advance(self._after(step), step.move)

    def _advance(self, job: Job, move: Move | None = None) -> None:
        self.job = job
        try:
            self.last_built, self.moves_since = build_workload(job), []
        except Refusal:
            self.moves_since += [move] if move else []

    def _starting_point(self) -> tuple[Job, Source | None]:
        state = self.state
        if state.source.strip():
            pairs = (line.partition("=") for line in state.variables.splitlines())
            options = ReadOptions(
                variables={name.strip(): value.strip() for name, _, value in pairs}
            )
            source = Source(state.source_name, decode(state.source.encode()), options)
            self.readings = read_strictly(source)
            return self.readings[min(state.job_index, len(self.readings) - 1)].job, source
        if self.revision:
            return self.revision.job, None
        return links.unpack(state.packed) if state.packed else Job(), None

    def _after(self, step: Step) -> Job:
        """The page only ever has masked values, so those in its changes stand for the job's own."""
        if step.move:
            return apply(self.job, changes_for(self.job, step.move, self.last_built))
        changes = changes_for_field(*step.field) if step.field else step.changes or {}
        job = apply(self.job, changes)
        return (
            parse_job(unmasked(job.as_json(), self.job.as_json()))
            if any(masked_places(changes))
            else job
        )

    @property
    def source(self) -> Source | None:
        """A stored one is fetched only when it is needed, which it is not in mid-drag."""
        return self._pasted or (self.revision.source if self.revision else None)

    @cached_property
    def cluster(self) -> Cluster | None:
        name, own = self.state.cluster, self.profile.cluster if self.profile else None
        if own and own.name == name and self.actor.sees_everything:
            return own
        return snapshots.cluster_named(self.actor, name) if name else None

    @cached_property
    def target(self) -> Target | None:
        if self.cluster is None:
            return None
        target = snapshots.target_for(self.actor, self.cluster)
        return replace(target, basis=self.state.basis, exclude_running=self.profile is not None)

    @cached_property
    def result(self) -> Result:
        return size(self.job, self.target)

    @cached_property
    def ghost(self) -> Result:
        """The saved revision or, with none, the job before the what-if."""
        saved = self.revision.job if self.revision else self.base
        return self.result if saved == self.job else size(saved)

    @cached_property
    def changes(self) -> Json:
        return (
            changes_between(masked_job(self.base), masked_job(self.job))
            if self.job != self.base
            else {}
        )

    @cached_property
    def format(self) -> str:
        if self.state.format in exporting.FORMATS:
            return self.state.format
        own = exporting.own_format(self.source, self.base) if self.source else None
        return own or self.job.operator or "kubeflow"

    def export(self) -> exporting.Export:
        return exporting.export(self.job, self.format, self.source, self.base)

    @property
    def query(self) -> str | None:
        """None for a what-if that is too large for an address."""
        state, changes = self.state, json.dumps(self.changes, separators=(",", ":"))
        example = next(
            (name for name in examples.TITLES if examples.text_of(name) == state.source), None
        )
        parts: Json
        if example:
            parts = {"example": example}
        elif self.revision and not self.readings:
            parts = {"profile": self.revision.profile_id, "revision": self.revision.number}
        else:
            parts = {"job": links.pack(self.base)}
        parts |= {"changes": changes} if self.changes else {}
        query = urlencode(parts | {"cluster": state.cluster, "basis": state.basis})
        return query if len(query) <= links.LONGEST_LINK_CHARS else None
