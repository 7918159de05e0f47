"""Stored rows as the API shows them, with secrets masked."""

from datetime import datetime
from typing import Any, TypeVar

from msgspec.structs import asdict

from sizing.base.values import Value
from sizing.core.cost import Prices
from sizing.core.job import Job
from sizing.core.job.redaction import masked_job
from sizing.core.result import Result
from sizing.formats.masking import masked_text
from sizing.models import Actor, Cluster, Profile, Revision, Upload
from sizing.models.clusters import ALL_NAMESPACES
from sizing.services.clusters import snapshots
from sizing.services.discovery import sightings, switch
from sizing.services.profiles.revisions import Settings
from sizing.services.profiles.saving import Batch, origin_of

V = TypeVar("V", bound=Value)


def view_of(kind: type[V], row: object, **stated: object) -> V:
    """A row as `kind`. A field that is not stated is the row's attribute of the same name."""
    own = {name: getattr(row, name) for name in kind.__struct_fields__ if name not in stated}
    return kind(**own, **stated)


class OriginView(Value):
    """The file that a profile was last imported from. `index` counts that file's jobs from 0."""

    path: str
    index: int
    key: str
    # Whether the profile's job has been changed since.
    is_edited: bool


class ProfileView(Value):
    """In a list, `source` is cut to the job's own part. Figures from runs are null without any."""

    id: int
    key: str
    team: str
    cluster: str | None
    tags: list[str]
    schedule: str | None
    time_zone: str | None
    duration_minutes: int | None
    deadline_minutes: int | None
    slowdown_percent: int | None
    revision: int
    job: Job
    source: str | None
    origin: OriginView | None
    in_cluster: sightings.InCluster | None
    result: Result
    is_demo: bool
    updated_at: datetime
    run_minutes: int | None
    predicted_minutes: int | None
    reserved_gib_hours: float | None
    unused_gib_hours: float | None


class RevisionView(Value):
    revision: int
    author: str
    note: str
    created_at: datetime
    job: Job
    source: str | None


class ProfileViews:
    """Reads each file once, however many of a page's jobs share it."""

    def __init__(self, *, is_list: bool = False) -> None:
        self._is_list = is_list
        self._batch = Batch()

    def _source(self, revision: Revision) -> str | None:
        if self._is_list and (file := self._batch.sources.file_of(revision)):
            return masked_text(file.alone(revision.job))
        return masked_text(revision.source) if revision.source else None

    def profile(self, profile: Profile) -> ProfileView:
        return view_of(
            ProfileView,
            profile,
            team=profile.team.name,
            **asdict(Settings.of(profile)),
            job=masked_job(profile.head.job),
            source=self._source(profile.head),
            origin=_origin_view(profile),
            in_cluster=sightings.in_cluster(profile),
            result=self._batch.judge.result(profile),
        )

    def revision(self, each: Revision) -> RevisionView:
        job, source = masked_job(each.job), self._source(each)
        return view_of(RevisionView, each, revision=each.number, job=job, source=source)


def _origin_view(profile: Profile) -> OriginView | None:
    if (origin := origin_of(profile)) is None:
        return None
    index = origin.job.source_index
    return OriginView(origin.source_path, index, origin.key, profile.is_edited)


class RefreshError(Value):
    code: str
    message: str


class ClusterView(Value):
    """`state` is new, refreshing, ok or failing. `taken_at` dates the last good snapshot."""

    name: str
    team: str
    context: str | None
    namespaces: list[str]
    refresh_minutes: int
    prices: Prices | None
    state: str
    error: RefreshError | None
    taken_at: datetime | None
    is_stale: bool
    is_demo: bool
    discover: bool
    discovery: switch.DiscoveryState | None


def cluster_view(actor: Actor, cluster: Cluster) -> ClusterView:
    granted, discovery = snapshots.granted_to(actor, cluster), switch.state_of(actor, cluster)
    return view_of(
        ClusterView,
        cluster,
        team=cluster.team.name,
        context=cluster.context or None,
        namespaces=cluster.namespaces if ALL_NAMESPACES in granted else sorted(granted),
        error=RefreshError(cluster.error_code, snapshots.trouble_of(cluster, granted))
        if cluster.error_code
        else None,
        is_stale=snapshots.is_stale(cluster),
        discover=discovery is not None,
        discovery=discovery,
    )


class UploadView(Value):
    """`state` is waiting, running, done or failed. `results` has one entry a file, job or log."""

    id: int
    kind: str
    state: str
    percent: int
    error: str | None
    results: list[dict[str, Any]]


def upload_view(upload: Upload) -> UploadView:
    return view_of(UploadView, upload, error=upload.error or None)
