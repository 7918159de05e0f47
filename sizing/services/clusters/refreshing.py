"""A worker's reading of one cluster. A failure leaves the last good snapshot in place."""

from datetime import datetime

from django.conf import settings
from django.db import transaction

from sizing.cluster.client import Address
from sizing.cluster.reader import read_snapshot
from sizing.models import Cluster
from sizing.services.clusters import snapshots
from sizing.services.profiles import list_columns
from sizing.services.work import polling
from sizing.services.work.leases import Lease


def refresh(cluster_id: int) -> None:
    polling.poll(Cluster, cluster_id, _read_and_store)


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
