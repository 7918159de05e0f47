"""Files reach a worker through the database, and stay there until it has finished with them."""

import logging
import tempfile
from collections.abc import Callable
from datetime import timedelta
from itertools import groupby
from pathlib import Path

import msgspec
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from sizing.base.values import InvalidInput
from sizing.models import Actor, Role, Team, Upload, UploadChunk
from sizing.services.errors import TooBusy
from sizing.services.profiles import import_files, importing
from sizing.services.runs import uploaded_logs
from sizing.services.work.leases import Lease, count_failure, enqueue_on_commit
from sizing.services.work.uploaded_files import Sent

MAX_UPLOAD_BYTES = 512 * 2**20
MAX_WAITING_A_TEAM = 20
MAX_ATTEMPTS = 3
KEPT_FOR = timedelta(days=7)

_CHUNK_BYTES = 4 * 2**20

_log = logging.getLogger(__name__)


@transaction.atomic
def accept(
    actor: Actor,
    team: Team,
    files: list[Sent],
    options: importing.ImportOptions | uploaded_logs.RunOptions,
) -> Upload:
    """The caller has checked that the actor may write to the team."""
    if not files:
        raise InvalidInput("file", "Send at least one file.", "required")
    if Upload.objects.filter(team=team, finished_at=None).count() >= MAX_WAITING_A_TEAM:
        raise TooBusy(f"{MAX_WAITING_A_TEAM} of the team's uploads are still waiting.")
    upload = Upload.objects.create(
        team=team,
        kind=Upload.Kind.RUNS
        if isinstance(options, uploaded_logs.RunOptions)
        else Upload.Kind.PROFILES,
        author=actor.name,
        parameters=msgspec.to_builtins(options),
        requested_at=timezone.now(),
    )
    for number, (path, stream) in enumerate(files):
        data = stream.read(_CHUNK_BYTES)
        while True:  # An empty file gets a chunk too.
            UploadChunk.objects.create(upload=upload, file_number=number, path=path, data=data)
            if not (data := stream.read(_CHUNK_BYTES)):
                break
    enqueue_on_commit(Upload.task, upload.pk)
    return upload


def read(upload_id: int) -> None:
    row = Upload.objects.filter(pk=upload_id)
    if (lease := Lease.claim(row, attempts=F("attempts") + 1)) is None:
        return
    upload = row.select_related("team").get()
    try:
        if upload.attempts > MAX_ATTEMPTS:
            raise InvalidInput(None, f"Reading it was cut short {MAX_ATTEMPTS} times.")
        with tempfile.TemporaryDirectory(prefix="sparkgauge-") as folder:
            results = _import(upload, _spooled(upload, Path(folder), lease), lease)
        _finish(upload, lease, results=msgspec.to_builtins(results))
    except InvalidInput as error:
        _log.warning("upload refused", extra={"fields": {"upload": upload.pk}})
        count_failure(Upload.task)
        _finish(upload, lease, error=error.message)


def _import(upload: Upload, files: list[tuple[str, Path]], lease: Lease) -> object:
    """Reads and stores the files. Doing it again after a crash stores nothing twice."""

    def progress_from(start: int, end: int) -> Callable[[float], None]:
        return lambda share: lease.renew(percent=int(start + share * (end - start)))

    # Its author's rights were checked when it was accepted.
    actor = Actor(upload.author, roles={upload.team_id: Role.EDITOR})
    if upload.kind == Upload.Kind.RUNS:
        run_options = msgspec.convert(upload.parameters, uploaded_logs.RunOptions)
        logs = uploaded_logs.read_logs(files, progress_from(0, 99))
        return uploaded_logs.attach(actor, upload.team, logs, run_options)
    options = msgspec.convert(upload.parameters, importing.ImportOptions)
    contents = [(name, path.read_bytes()) for name, path in files]
    found = import_files.read_jobs(contents, options.reading, progress_from(0, 20))
    return importing.store(actor, upload.team, found, options, progress_from(20, 99))


def _spooled(upload: Upload, folder: Path, lease: Lease) -> list[tuple[str, Path]]:
    files = []
    chunks = upload.chunks.order_by("id").defer("data")
    for (number, name), group in groupby(chunks, lambda each: (each.file_number, each.path)):
        files.append((name, folder / str(number)))
        with files[-1][1].open("wb") as stream:
            for chunk in group:
                stream.write(upload.chunks.values_list("data", flat=True).get(pk=chunk.pk))
                lease.renew()
    return files


@transaction.atomic
def _finish(upload: Upload, lease: Lease, **outcome: object) -> None:
    # Variables may be secrets, and are needed no longer.
    lease.release(finished_at=timezone.now(), percent=100, parameters={}, **outcome)
    upload.chunks.all().delete()


def forget_old() -> None:
    Upload.objects.filter(finished_at__lt=timezone.now() - KEPT_FOR).delete()
