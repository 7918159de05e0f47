"""Sending manifests and event logs, and watching a worker read them."""

from collections import Counter

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from frontend.forms.jobs import ImportForm, LogsForm
from frontend.forms.team import TeamChoiceForm
from frontend.views.common import choices, done
from sizing.models import Role, Upload
from sizing.services.access.actors import one, team_to_write
from sizing.services.clusters import snapshots
from sizing.services.profiles import importing, profile_store
from sizing.services.runs import uploaded_logs
from sizing.services.work import uploads
from sparkgauge.web.requester import actor_of
from sparkgauge.web.uploads import sent_files


@require_safe
def forms(request: HttpRequest) -> HttpResponse:
    return render(request, "jobs/import.html", choices(actor_of(request)))


@require_POST
def send_jobs(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    team = team_to_write(actor, TeamChoiceForm(request.POST).chosen())
    options = ImportForm(request.POST).read(importing.ImportOptions)
    if options.cluster:
        snapshots.cluster_named(actor, options.cluster)
    upload = uploads.accept(actor, team, sent_files(request.FILES.getlist("file")), options)
    return done(request, "upload", id=upload.pk)


@require_POST
def send_logs(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    options = LogsForm(request.POST).read(uploaded_logs.RunOptions)
    if options.profile:
        team = profile_store.find(actor, options.profile).team
        actor.require(Role.EDITOR, team.pk)
    else:
        team = team_to_write(actor, TeamChoiceForm(request.POST).chosen())
    upload = uploads.accept(actor, team, sent_files(request.FILES.getlist("file")), options)
    return done(request, "upload", id=upload.pk)


send_logs.max_body_bytes = uploads.MAX_UPLOAD_BYTES  # type: ignore[attr-defined]


@require_safe
def progress(request: HttpRequest, id: int) -> HttpResponse:
    upload = one(Upload.visible_to(actor_of(request)), pk=id)
    results = sorted(upload.results, key=lambda each: each["status"] != "failed")
    tally = dict(Counter(each["status"] for each in results))
    return render(
        request, "jobs/upload.html", {"upload": upload, "results": results, "tally": tally}
    )
