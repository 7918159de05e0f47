"""A worker's reading of one cluster. A failure leaves the last good snapshot in place."""

import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from sizing.cluster.client import Address, ClusterError
from sizing.cluster.reader import read_snapshot
from sizing.models import Cluster
from sizing.services.clusters import snapshots
from sizing.services.profiles import list_columns
from sizing.services.work.leases import Lease, LeaseLost, count_failure, enqueue_on_commit

# These mend themselves, so they are retried sooner than the cluster's own interval.
_PASSING_TROUBLES = (
    "unreachable",
    "connection-lost",
    "timeout",
    "throttled",
    "list-expired",
    "server-error",
)
_FAILED = "sparkgauge failed while it read the cluster; its log says where."

_log = logging.getLogger(__name__)


def refresh(cluster_id: int) -> None:
    row, now = Cluster.objects.filter(pk=cluster_id), timezone.now()
    if (lease := Lease.claim(row, attempted_at=now)) is None:
        return
    try:
        _read_and_store(row.get(), lease, now)
    except ClusterError as error:
        lease.release(error_code=error.code, error=str(error))
        fields = {"cluster": row.values_list("name", flat=True).first(), "code": error.code}
        _log.warning("refresh failed", extra={"fields": fields})
        count_failure("refresh_cluster")
    except LeaseLost:
        raise
    except Exception:
        # Left held, the lease would run out and be claimed again, with the same end, for ever.
        lease.release(error_code="internal-error", error=_FAILED)
        raise
    if row.filter(requested_at__isnull=False).exists():
        enqueue_on_commit("refresh_cluster", cluster_id)


def _read_and_store(cluster: Cluster, lease: Lease, now: datetime) -> None:
    if not cluster.context:
        lease.release()
        return
    address = Address(settings.ENVIRONMENT.kubeconfig, cluster.context)
    snapshot = read_snapshot(address, cluster.namespaces, now.isoformat(), lease.renew)
    with transaction.atomic():
        lease.release()  # which locks the cluster, before its profiles
        snapshots.store(cluster, snapshot, now)
        list_columns.invalidate(cluster.profiles.all())


def mark_due() -> None:
    now = timezone.now()
    for cluster in Cluster.objects.exclude(context="").filter(requested_at=None, lease=None):
        wait = timedelta(minutes=cluster.refresh_minutes)
        if cluster.error_code in _PASSING_TROUBLES:
            wait = min(wait, timedelta(seconds=2 * settings.ENVIRONMENT.sweep_seconds))
        if cluster.attempted_at is None or cluster.attempted_at + wait <= now:
            Cluster.objects.filter(pk=cluster.pk, lease=None).update(requested_at=now)
