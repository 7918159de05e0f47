"""Stored jobs, their revisions, imports and exports."""

from typing import Annotated

from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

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
from sizing.services.profiles.fields import ProfileFields, Tag
from sizing.services.profiles.list_columns import Judge
from sizing.services.work import uploads
from sparkgauge.web import downloads

Number = Annotated[int, Meta(ge=1, le=2**31 - 1)]


class Profiles(APIView):
    @operation("profiles_list")
    def get(self, actor: Actor, selection: Selection) -> Listing[ProfileView]:
        """Search, filter and sort the profiles."""
        rows = catalogue.select(actor, selection).select_related("newest", "origin")
        rows = rows.prefetch_related("newest__source_text", "sighting__cluster")
        return Listing(rows, ProfileViews(is_list=True).profile)

    @operation("profiles_create", 201)
    def post(self, actor: Actor, body: ProfileFields) -> ProfileView:
        """Store a job. Its Spark version is pinned."""
        return ProfileViews().profile(profile_store.create(actor, body))


class OneProfile(APIView):
    @operation("profiles_get")
    def get(self, actor: Actor, id: int) -> ProfileView:
        """A profile, with its result against its cluster."""
        return ProfileViews().profile(profile_store.find(actor, id))

    @operation("profiles_patch", as_shown=ProfileView)
    def patch(self, actor: Actor, id: int, body: ProfileFields) -> ProfileView:
        """Save a new revision. Naming any `revision` but the newest gets 409."""
        return ProfileViews().profile(profile_store.update(actor, id, body))

    @operation("profiles_put", as_shown=ProfileView)
    def put(self, actor: Actor, id: int, body: ProfileFields) -> ProfileView:
        """As PATCH. A profile may be sent back as it came: its read-only fields are passed over."""
        return ProfileViews().profile(profile_store.update(actor, id, body))

    @operation("profiles_delete")
    def delete(self, actor: Actor, id: int) -> None:
        """Delete a profile with its revisions and runs."""
        profile_store.delete(actor, id)


class Revisions(APIView):
    @operation("revisions_list")
    def get(self, actor: Actor, id: int) -> Listing[RevisionView]:
        """A profile's revisions, newest first."""
        rows = profile_store.find(actor, id).revisions.prefetch_related("source_text")
        return Listing(rows, ProfileViews(is_list=True).revision)


class OneRevision(APIView):
    @operation("revisions_get")
    def get(self, actor: Actor, id: int, number: int) -> RevisionView:
        """One revision."""
        return ProfileViews().revision(
            one(profile_store.find(actor, id).revisions.all(), number=number)
        )


class Restore(APIView):
    @operation("revisions_restore")
    def post(self, actor: Actor, id: int, number: int) -> ProfileView:
        """Save an earlier revision's job, source, schedule, tags and cluster as a new one."""
        return ProfileViews().profile(profile_store.restore(actor, id, number)[0])


class DiffQuery(Value):
    revision: Number | None = None
    other_profile: Number | None = None
    other_revision: Number | None = None


class Differences(Value):
    differences: list[Difference]


class Diff(APIView):
    @operation("profiles_diff")
    def get(self, actor: Actor, query: DiffQuery, id: int) -> Differences:
        """What differs from another profile or revision; by default, from the revision before."""
        profile = profile_store.find(actor, id)
        new = one(profile.revisions.all(), number=query.revision or profile.revision)
        other = profile_store.find(actor, query.other_profile) if query.other_profile else profile
        number = other.revision if query.other_profile else max(new.number - 1, 1)
        old = one(other.revisions.all(), number=query.other_revision or number)
        return Differences(between_revisions(old, new))


class ExportQuery(Value):
    revision: Number | None = None
    fresh: bool = False


class ProfileExport(APIView):
    @operation("profiles_export", may_refuse=True)
    def get(self, actor: Actor, query: ExportQuery, id: int, format_name: str) -> HttpResponse:
        """The job as a file, with its secrets. In its source's format, only the changes differ."""
        profile = profile_store.find(actor, id)
        check_format(format_name)
        revision = one(profile.revisions.all(), number=query.revision or profile.revision)
        source = None if query.fresh else revision.source
        export = exports.export_revision(actor, revision, format_name, source, Judge())
        return downloads.exported(export)


class Spreadsheet(APIView):
    @operation("profiles_csv")
    def get(self, actor: Actor, selection: Selection) -> HttpResponse:
        """The selected profiles' figures as CSV."""
        return downloads.download(
            catalogue.as_csv(catalogue.select(actor, selection)), "jobs.csv", "text/csv"
        )


class Archive(APIView):
    @operation("profiles_archive")
    def get(self, actor: Actor, selection: Selection, format_name: str) -> HttpResponse:
        """The selected profiles as a zip of files; the format `source` keeps each one's own."""
        check_format(format_name)
        packed = exports.as_archive(actor, catalogue.select(actor, selection), format_name)
        return downloads.download(packed, "jobs.zip", "application/zip")


class AimFields(Value):
    cluster: str | None


class Aimed(Value):
    count: int


class Aim(APIView):
    @operation("profiles_aim")
    def post(self, actor: Actor, selection: Selection, body: AimFields) -> Aimed:
        """Set the cluster that the selected profiles are judged against."""
        return Aimed(catalogue.set_cluster(actor, catalogue.select(actor, selection), body.cluster))


class ImportQuery(Value):
    team: str | None = None
    cluster: str | None = None
    tag: Annotated[list[Tag], Meta(max_length=30)] = []
    background: bool = False


class ImportReport(Value):
    ok: bool
    results: list[import_files.Imported]


class Import(APIView):
    @operation(
        "profiles_import",
        answers={200: ImportReport, 202: UploadView, 422: ImportReport},
        body=files(),
    )
    def post(
        self, request: Request, actor: Actor, query: ImportQuery, reading: ReadingQuery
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
