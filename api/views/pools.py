"""A cluster's pools."""

from rest_framework.request import Request

from api.http import body_as
from api.schema import operation
from sizing.base.values import InvalidInput, Value
from sizing.core.snapshot.described_pools import PoolDescription
from sizing.models import Actor
from sizing.services.clusters import cluster_store, pools
from sizing.services.clusters.pools import ClusterPools


class PoolName(Value):
    pool: str = ""


@operation("GET", "clusters/<str:name>/pools/")
def pools_list(actor: Actor, name: str) -> ClusterPools:
    """The pools that an autoscaler may grow, with their types and limits."""
    return pools.pools_of(actor, cluster_store.find(actor, name))


@operation("POST", "clusters/<str:name>/pools/", body=PoolDescription)
def pools_describe(request: Request, actor: Actor, name: str) -> ClusterPools:
    """Describe or correct a pool, in place of any earlier description of that name."""
    cluster_store.find_to_manage(actor, name, locks=False)
    cluster = pools.describe(actor, name, body_as(request, PoolDescription))
    return pools.pools_of(actor, cluster)


@operation("DELETE", "clusters/<str:name>/pools/")
def pools_forget(actor: Actor, query: PoolName, name: str) -> None:
    """Remove a pool's description. What the snapshot shows of the pool stays."""
    cluster_store.find_to_manage(actor, name, locks=False)
    if not query.pool:
        raise InvalidInput("pool", "This field is required.", "required")
    pools.forget(actor, name, query.pool)
