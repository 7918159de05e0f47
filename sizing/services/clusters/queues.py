"""A cluster's batch queues, as far as a person's namespaces reach them."""

from sizing.core.snapshot.queues.listing import QueueState, queue_states
from sizing.models import Actor, Cluster
from sizing.models.clusters import ALL_NAMESPACES
from sizing.services.clusters import snapshots


def states(actor: Actor, cluster: Cluster) -> list[QueueState]:
    if (snapshot := snapshots.target_for(actor, cluster).snapshot) is None:
        return []
    granted = snapshots.granted_to(actor, cluster)
    return queue_states(snapshot.queues, None if ALL_NAMESPACES in granted else granted)
