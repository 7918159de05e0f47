"""Stored jobs, their revisions, imports and exports."""

from typing import Annotated

from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request
from rest_framework.response import Response

from api.http import Listing, parts_of
from api.representations import ProfileView, ProfileViews, RevisionView, UploadView, upload_view
from api.schema import files, operation
from api.views.sizing import ReadingQuery, check_format
from sizing.base.values import Value
from sizing.models import Actor
from sizing.services.access.actors import one, team_to_write
from sizing.services.clusters import snapshots
from sizing.services.profiles import catalogue, exports, import_files, importing, profile_store
from sizing.services.profiles.catalogue import Selection
from sizing.services.profiles.comparing import Difference, between_revisions
from sizing.services.profiles.fields import ProfileFields, Tags
from sizing.services.profiles.list_columns import Judge
from sizing.services.work import uploads
from sparkgauge.web import downloads

Number = Annotated[int, Meta(ge=1, le=2**31 - 1)]


@operation("GET", "profiles/")
def profiles_list(actor: Actor, selection: Selection) -> Listing[ProfileView]:
    """Search, filter and sort the profiles."""
    rows = catalogue.select(actor, selection).select_related("newest", "origin")
    rows = rows.prefetch_related("newest__source_text", "sighting__cluster")
    return Listing(rows, ProfileViews(is_list=True).profile)


@operation("POST", "profiles/", 201)
def profiles_create(actor: Actor, body: ProfileFields) -> ProfileView:
    """Store a job. Its Spark version is pinned."""
    return ProfileViews().profile(profile_store.create(actor, body))


@operation("GET", "profiles/<int:id>/")
def profiles_get(actor: Actor, id: int) -> ProfileView:
    """A profile, with its result against its cluster."""
    return ProfileViews().profile(profile_store.find(actor, id))


@operation("PATCH", "profiles/<int:id>/", as_shown=ProfileView)
def profiles_patch(actor: Actor, id: int, body: ProfileFields) -> ProfileView:
    """Save a new revision. Naming any `revision` but the newest gets 409."""
    return ProfileViews().profile(profile_store.update(actor, id, body))


@operation("PUT", "profiles/<int:id>/", as_shown=ProfileView)
def profiles_put(actor: Actor, id: int, body: ProfileFields) -> ProfileView:
    """As PATCH. A profile may be sent back as it came: its read-only fields are passed over."""
    return ProfileViews().profile(profile_store.update(actor, id, body))


@operation("DELETE", "profiles/<int:id>/")
def profiles_delete(actor: Actor, id: int) -> None:
    """Delete a profile with its revisions and runs."""
    profile_store.delete(actor, id)


@operation("GET", "profiles/<int:id>/revisions/")
def revisions_list(actor: Actor, id: int) -> Listing[RevisionView]:
    """A profile's revisions, newest first."""
    rows = profile_store.find(actor, id).revisions.prefetch_related("source_text")
    return Listing(rows, ProfileViews(is_list=True).revision)


@operation("GET", "profiles/<int:id>/revisions/<int:number>/")
def revisions_get(actor: Actor, id: int, number: int) -> RevisionView:
    """One revision."""
    return ProfileViews().revision(
        one(profile_store.find(actor, id).revisions.all(), number=number)
    )


@operation("POST", "profiles/<int:id>/revisions/<int:number>/restore/")
def revisions_restore(actor: Actor, id: int, number: int) -> ProfileView:
    """Save an earlier revision's job, source, schedule, tags and cluster as a new one."""
    return ProfileViews().profile(profile_store.restore(actor, id, number)[0])


class DiffQuery(Value):
    revision: Number | None = None
    other_profile: Number | None = None
    other_revision: Number | None = None


class Differences(Value):
    differences: list[Difference]


@operation("GET", "profiles/<int:id>/diff/")
def profiles_diff(actor: Actor, query: DiffQuery, id: int) -> Differences:
    """What differs from another profile or revision; by default, from the revision before."""
    profile = profile_store.find(actor, id)
    new = profile_store.revision_of(profile, query.revision)
    other = profile_store.find(actor, query.other_profile) if query.other_profile else profile
    number = other.revision if query.other_profile else max(new.number - 1, 1)
    old = one(other.revisions.all(), number=query.other_revision or number)
    return Differences(between_revisions(old, new))


class ExportQuery(Value):
    revision: Number | None = None
    fresh: bool = False


@operation("GET", "profiles/<int:id>/export/<str:format_name>/", may_refuse=True)
def profiles_export(actor: Actor, query: ExportQuery, id: int, format_name: str) -> HttpResponse:
    """The job as a file, with its secrets. In its source's format, only the changes differ."""
    profile = profile_store.find(actor, id)
    check_format(format_name)
    revision = profile_store.revision_of(profile, query.revision)
    source = None if query.fresh else revision.source
    export = exports.export_revision(actor, revision, format_name, source, Judge())
    return downloads.exported(export)


@operation("GET", "profiles/csv/")
def profiles_csv(actor: Actor, selection: Selection) -> HttpResponse:
    """The selected profiles' figures as CSV."""
    return downloads.download(
        catalogue.as_csv(catalogue.select(actor, selection)), "jobs.csv", "text/csv"
    )


@operation("GET", "profiles/archive/<str:format_name>/")
def profiles_archive(actor: Actor, selection: Selection, format_name: str) -> HttpResponse:
    """The selected profiles as a zip of files; the format `source` keeps each one's own."""
    check_format(format_name)
    packed = exports.as_archive(actor, catalogue.select(actor, selection), format_name)
    return downloads.download(packed, "jobs.zip", "application/zip")


class AimFields(Value):
    cluster: str | None


class Aimed(Value):
    count: int


@operation("POST", "profiles/aim/")
def profiles_aim(actor: Actor, selection: Selection, body: AimFields) -> Aimed:
    """Set the cluster that the selected profiles are judged against."""
    return Aimed(catalogue.set_cluster(actor, catalogue.select(actor, selection), body.cluster))


class ImportQuery(Value):
    team: str | None = None
    cluster: str | None = None
    tag: Tags = []
    background: bool = False


class ImportReport(Value):
    ok: bool
    results: list[import_files.Imported]


@operation(
    "POST",
    "profiles/import/",
    answers={200: ImportReport, 202: UploadView, 422: ImportReport},
    body=files(),
)
def profiles_import(
    request: Request, actor: Actor, query: ImportQuery, reading: ReadingQuery
) -> Response:
    """Create or update profiles from files. With 422, some file failed; the rest are stored."""
    team, read = team_to_write(actor, query.team), reading.options()
    if query.cluster:
        snapshots.cluster_named(actor, query.cluster)
    options = importing.ImportOptions(query.cluster, query.tag, read)
    sent = parts_of(request)["file"]
    if query.background:
        return Response(upload_view(uploads.accept(actor, team, sent, options)), 202)
    found = import_files.read_jobs(
        [(path, stream.read()) for path, stream in sent], read, lambda _: None
    )
    results = importing.store(actor, team, found, options)
    is_ok = all(each.status != "failed" for each in results)
    return Response(ImportReport(is_ok, results), 200 if is_ok else 422)
