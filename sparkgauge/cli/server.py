"""The commands that need Django: the server, its workers, and care of its database."""

import os
import sys
import tempfile
from pathlib import Path

import click

_port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
_host = click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any other needs login."
)


def _start_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.environ["DJANGO_SETTINGS_MODULE"] = "sparkgauge.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from None


def _refuse_open_door(host: str) -> None:
    from django.conf import settings

    from sparkgauge.environment import is_loopback

    if not is_loopback(host) and not settings.ENVIRONMENT.login:
        raise click.UsageError(f"Listening on {host} needs SPARKGAUGE_LOGIN=true.")


def _require_redis() -> None:
    from django.conf import settings

    if not settings.ENVIRONMENT.redis_url:
        raise click.UsageError(
            "This needs REDIS_URL. Without Redis, `sparkgauge serve` does it all."
        )


def _migrate() -> None:
    from django.core.management import call_command
    from django.db import OperationalError

    try:
        call_command("migrate", verbosity=0)
    except OperationalError as error:
        raise click.ClickException(f"The database cannot be opened: {error}") from None


@click.command()
@_port
@_host
def serve(port: int, host: str) -> None:
    """Migrate the database, and serve the dashboard and the API from this one process."""
    _start_django()
    _refuse_open_door(host)
    _migrate()
    from waitress.server import create_server

    from sizing.services.work.uploads import MAX_UPLOAD_BYTES
    from sparkgauge.wsgi import application

    try:
        server = create_server(
            application,
            host=host,
            port=port,
            threads=8,
            max_request_body_size=2 * MAX_UPLOAD_BYTES,
            # SPARKGAUGE_PROXIES says how far they are trusted.
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, ValueError) as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {error}. Try --port."
        ) from None
    address = f"[{host}]" if ":" in host else host
    click.echo(f"sparkgauge is at http://{address}:{getattr(server, 'effective_port', port)}/")
    server.run()
    # A refresh in progress would hold up the exit; its lease brings it back next time.
    os._exit(0)


@click.command()
@_port
@_host
@click.option("--workers", type=click.IntRange(1), default=2, show_default=True)
def web(port: int, host: str, workers: int) -> None:
    """Serve with gunicorn, for a shared installation. It does not migrate."""
    with tempfile.TemporaryDirectory(prefix="sparkgauge-") as metrics_folder:
        owner = os.getpid()
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics_folder
        _start_django()
        _refuse_open_door(host)
        _require_redis()
        from gunicorn.app.wsgiapp import WSGIApplication

        address = f"[{host}]" if ":" in host else host
        sys.argv[1:] = [f"--bind={address}:{port}", f"--workers={workers}", "--threads=4"]
        sys.argv += ["--preload", "--timeout=120", "--no-control-socket", "sparkgauge.wsgi"]
        try:
            WSGIApplication().run()
        except SystemExit as leaving:
            if os.getpid() != owner:  # A forked worker must leave the folder to the others.
                os._exit(leaving.code if isinstance(leaving.code, int) else 0)
            raise


@click.command()
def worker() -> None:
    """Run the Celery worker that reads clusters and uploads."""
    _start_django()
    _require_redis()
    from sparkgauge.celery import WORKER_THREADS, app

    quiet = ["--without-heartbeat", "--without-mingle", "--without-gossip"]
    app.start(["--quiet", "worker", "--pool=threads", f"--concurrency={WORKER_THREADS}", *quiet])


@click.command()
def beat() -> None:
    """Run the Celery scheduler that starts due and interrupted work."""
    _start_django()
    _require_redis()
    from sparkgauge.celery import app

    app.start(["--quiet", "beat"])


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run a Django command, such as migrate or createsuperuser."""
    _start_django()
    from django.core.management import execute_from_command_line

    execute_from_command_line(["sparkgauge manage", *arguments])


@click.command()
@click.argument("path", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def backup(path: Path) -> None:
    """Write everything stored to one file, or with - to standard output. It holds jobs' secrets."""
    _start_django()
    from django.db import DatabaseError

    from sizing.services.backups import write_backup

    os.umask(0o077)
    draft = path if str(path) == "-" else path.with_name(f"{path.name}.partial")
    try:
        with click.open_file(draft, "wb") as stream:
            count = write_backup(stream)
        if draft != path:
            draft.replace(path)
    except (OSError, DatabaseError) as error:
        raise click.ClickException(f"No backup was written: {error}") from None
    click.echo(f"Wrote {count:,} rows.", err=True)


@click.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
def restore(path: str) -> None:
    """Load a backup into an empty database, of either kind, and migrate it."""
    _start_django()
    from django.db import OperationalError

    from sizing.services.backups import restore_backup

    try:
        with click.open_file(path, "rb") as stream:
            click.echo(f"Restored {restore_backup(stream):,} rows.")
    except OperationalError as error:
        raise click.ClickException(f"Nothing was restored: {error}") from None
