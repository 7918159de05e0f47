"""Probes. Redis is not asked: sizing and saving work without it."""

from django.db import DatabaseError, InterfaceError, connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, HttpResponse


class _Schema:
    is_current = False


def alive(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


def ready(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        _Schema.is_current = _Schema.is_current or not _has_pending_migrations()
        state = "ok" if _Schema.is_current else "the database is not migrated"
    except (DatabaseError, InterfaceError):
        state = "the database does not answer"
    return HttpResponse(
        f"{state}\n", content_type="text/plain", status=200 if state == "ok" else 503
    )


def _has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
