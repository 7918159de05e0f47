"""Sending manifests and event logs, and watching a worker read them."""

from collections import Counter

from django.http import HttpRequest, QueryDict

from frontend.forms.jobs import ImportForm, LogsForm
from frontend.forms.team import TeamChoiceForm
from frontend.routes import Context, Done, action, shows
from frontend.views.common import choices
from sizing.models import Actor, Role, Upload
from sizing.services.access.actors import one, team_to_write
from sizing.services.clusters import snapshots
from sizing.services.profiles import importing, profile_store
from sizing.services.runs import uploaded_logs
from sizing.services.work import uploads
from sparkgauge.web.uploads import sent_files


@shows("import/", "import", "jobs/import.html")
def forms(actor: Actor) -> Context:
    return choices(actor)


@action("import/jobs/", "import-jobs")
def send_jobs(request: HttpRequest, actor: Actor, post: QueryDict) -> Done:
    team = team_to_write(actor, TeamChoiceForm(post).chosen())
    options = ImportForm(post).read(importing.ImportOptions)
    if options.cluster:
        snapshots.cluster_named(actor, options.cluster)
    upload = uploads.accept(actor, team, sent_files(request.FILES.getlist("file")), options)
    return Done("upload", id=upload.pk)


@action("import/logs/", "import-logs", max_body_bytes=uploads.MAX_UPLOAD_BYTES)
def send_logs(request: HttpRequest, actor: Actor, post: QueryDict) -> Done:
    options = LogsForm(post).read(uploaded_logs.RunOptions)
    if options.profile:
        team = profile_store.find(actor, options.profile).team
        actor.require(Role.EDITOR, team.pk)
    else:
        team = team_to_write(actor, TeamChoiceForm(post).chosen())
    upload = uploads.accept(actor, team, sent_files(request.FILES.getlist("file")), options)
    return Done("upload", id=upload.pk)


@shows("import/<int:id>/", "upload", "jobs/upload.html")
def progress(actor: Actor, id: int) -> Context:
    upload = one(Upload.visible_to(actor), pk=id)
    results = sorted(upload.results, key=lambda each: each["status"] != "failed")
    tally = dict(Counter(each["status"] for each in results))
    return {"upload": upload, "results": results, "tally": tally}
