"""A cluster's queue trees, with their use."""

from django.http import HttpRequest

from frontend.routes import Context, shows
from frontend.views.common import page_of
from sizing.core.fit.queues.admission import TITLES
from sizing.models import Actor
from sizing.services.clusters import cluster_store, queues, snapshots


@shows("clusters/<str:name>/queues/", "queues", "clusters/queues.html")
def listing(request: HttpRequest, actor: Actor, name: str) -> Context:
    search = request.GET.get("q", "").strip().lower()
    cluster = cluster_store.find(actor, name)
    rows = [
        (each, TITLES[each.scheduler], "\N{EM SPACE}" * each.depth)
        for each in queues.states(actor, cluster)
        if search in " ".join([each.name, *each.local_queues]).lower()
    ]
    return {
        "cluster": cluster,
        "caveat": snapshots.target_for(actor, cluster).caveat,
        "page": page_of(request, rows),
        "search": search,
    }
