"""The page of a cluster's pools, on which they are also described."""

from django.db import transaction
from django.http import HttpRequest, QueryDict

from frontend.figures import readable
from frontend.forms.editing import shown_in
from frontend.forms.pools import PoolForm, PoolNameForm
from frontend.routes import Context, Done, action, shows
from sizing.base.values import Json
from sizing.core.fit.pools.overview import PoolOverview
from sizing.core.kube.quantity import parse_amounts
from sizing.core.kube.wording import total_of
from sizing.core.snapshot.described_pools import PoolDescription
from sizing.models import Actor, Cluster
from sizing.services.clusters import cluster_store, pools


@shows("clusters/<str:name>/pools/", "cluster-pools", "clusters/pools.html")
def listing(request: HttpRequest, actor: Actor, name: str) -> Context:
    cluster = cluster_store.find(actor, name)
    found, chosen = pools.pools_of(actor, cluster), request.GET.get("pool", "")
    listed = {each.name for each in found.pools}
    return {
        "cluster": cluster,
        "rows": list(map(_row, found.pools)),
        "unlisted": [each.name for each in found.described if each.name not in listed],
        "forbidden": found.forbidden,
        "why_not_manage": cluster_store.why_not_manage(actor, cluster),
        "chosen": chosen,
        "is_described": any(each.name == chosen for each in found.described),
        "texts": PoolForm(_stored(cluster, chosen)).texts(),
    }


def _row(pool: PoolOverview) -> Json:
    used = parse_amounts(pool.used)
    return {
        "pool": pool,
        "more_types": pool.type_count - len(pool.types),
        "largest_pod": pool.largest_pod and total_of(parse_amounts(pool.largest_pod)),
        "limits": [
            {
                "percent": min(round(100 * used[name] / most), 100) if most else 100,
                "words": f"{name}: {readable(name, used[name])} of {readable(name, most)}",
            }
            for name, most in parse_amounts(pool.limits).items()
        ],
    }


def _stored(cluster: Cluster, name: str) -> PoolDescription:
    named = (each for each in cluster.described_pools if each.name == name)
    return next(named, PoolDescription(name))


@action("clusters/<str:name>/describe/", "cluster-describe")
@transaction.atomic
def describe(actor: Actor, post: QueryDict, name: str) -> Done:
    cluster = cluster_store.find_to_manage(actor, name)
    pool = PoolNameForm(post).read(PoolDescription).name
    if "forget" in post:
        pools.forget(actor, name, pool)
        return Done("cluster-pools", f"Removed the description of {pool}.", name=name)
    pools.describe(actor, name, PoolForm(_stored(cluster, pool), post).description(shown_in(post)))
    return Done("cluster-pools", f"Saved {pool}.", name=name)
