"""Pools from node labels and Cluster Autoscaler's status, which GKE and AKS write too."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from sizing.core.kube.pod_spec import Expression
from sizing.core.kube.quantity import MEMORY, ONE
from sizing.core.snapshot import Nodes
from sizing.core.snapshot.pools import HOSTNAME, INSTANCE_TYPE, KARPENTER_POOL, NODES, Machine, Pool

# The labels by which EKS, GKE, AKS, eksctl and kOps name a node's group.
GROUP_LABELS = (
    "eks.amazonaws.com/nodegroup",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "alpha.eksctl.io/nodegroup-name",
    "kops.k8s.io/instancegroup",
)
# How each calls the cloud's own group behind it. GKE's has the cluster's name before the pool's.
_STATUS_NAMES = tuple(
    map(
        re.compile,
        (
            r"eks-(.+)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
            r"eks-(.+?)(?:-[0-9a-f]{4,12})+",
            r"(gke-.+)-[0-9a-f]{4,8}-grp",
            r"aks-([a-z0-9]+)-\d+-vmss",
            r"eksctl-.+?-nodegroup-(.+)-NodeGroup-\w+",
            r"([^.]+)\..+",
        ),
    )
)
_GKE_NODE = re.compile(r"(gke-.+)-[0-9a-f]{8}-\w{4}")
# These fields are spelt alike in the YAML of release 1.30 and later, and in the text before it:
# cluster-autoscaler/clusterstate/api/types.go and utils.go.
_GROUPS_START = re.compile(r"""(?i)nodeGroups["']?:""")
_FIELD = re.compile(
    r"""(?i)\b(name|cloudProviderTarget|maxSize)["']?[:=] *["']?([^\s,"')}]{1,500})"""
)
# A node has these only while it starts, fails or goes.
_PASSING_TAINTS = (
    *("node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "node.cilium.io/"),
    *("ToBeDeletedByClusterAutoscaler", "DeletionCandidateOfClusterAutoscaler"),
    *("ignore-taint.cluster-autoscaler.", "startup-taint.cluster-autoscaler."),
)


def node_groups(nodes: Nodes | None, statuses: list[str]) -> list[Pool]:
    """Return each group that has nodes or a status. Only one with nodes has a shape."""
    members: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for at, labels in enumerate(nodes.labels if nodes else ()):
        key = next((each for each in GROUP_LABELS if each in labels), None)
        if key and KARPENTER_POOL not in labels:
            members[key, labels[key]].append(at)
    groups = [_of_nodes(label, nodes, rows) for label, rows in members.items()] if nodes else []
    for name, (size, most) in _sizes(statuses).items():
        found = position_of(name, groups)
        group = Pool(name) if found is None else groups.pop(found)
        used = {NODES: size * ONE} if size else group.used
        bounds = {"limits": {NODES: most * ONE}, "used": used}
        groups.append(replace(group, manager="Cluster Autoscaler", status_name=name, **bounds))
    return groups


def position_of(status_name: str, groups: list[Pool]) -> int | None:
    """Find the group that the status calls so."""
    named = [at for at, each in enumerate(groups) if status_name == (each.status_name or each.name)]
    if not named and status_name.startswith("gke-"):
        open_groups = [at for at, each in enumerate(groups) if not each.status_name]
        named = [at for at in open_groups if status_name.endswith(f"-{groups[at].name}")]
    return max(named, key=lambda at: len(groups[at].name), default=None)


def _sizes(statuses: list[str]) -> dict[str, tuple[int, int]]:
    """Return each group's present and largest size, summed over its zones."""
    sizes: dict[str, tuple[int, int]] = {}
    for group in (each for text in statuses for each in _status_groups(text)):
        whole = group["name"].rpartition("/")[2]
        name = next((m[1] for each in _STATUS_NAMES if (m := each.fullmatch(whole))), whole)
        size, most = sizes.get(name, (0, 0))
        sizes[name] = size + int(group.get("cloudprovidertarget", 0)), most + int(group["maxsize"])
    return sizes


def _status_groups(text: str) -> Iterator[dict[str, str]]:
    """Yield each group's fields. They come in any order, so a repeated one starts the next."""
    group: dict[str, str] = {}
    for field, value in [*_FIELD.findall("".join(_GROUPS_START.split(text)[1:])), ("name", "")]:
        if field.lower() in group:
            if "name" in group and "maxsize" in group:
                yield group
            group = {}
        group[field.lower()] = value


def _of_nodes(label: tuple[str, str], nodes: Nodes, rows: list[int]) -> Pool:
    """Model a group on its smallest node, with the taints that all of its nodes have."""
    memory = nodes.allocatable.get(MEMORY)
    model = min(rows, key=memory.__getitem__) if memory else rows[0]
    values = {
        key: {nodes.labels[at].get(key) for at in rows}
        for key in nodes.labels[model].keys() - {HOSTNAME}
    }
    allocatable = {name: n for name, column in nodes.allocatable.items() if (n := column[model])}
    gke_node = _GKE_NODE.fullmatch(nodes.names[model])
    return Pool(
        name=label[1],
        member_label=label,
        labels={k: v for k, v in nodes.labels[model].items() if values.get(k) == {v}},
        requirements=tuple(
            Expression(key, "In", tuple(sorted(filter(None, seen))))
            for key, seen in sorted(values.items())
            if len(seen) > 1 and None not in seen
        ),
        taints=tuple(
            taint
            for taint in nodes.taints[model]
            if not taint.key.startswith(_PASSING_TAINTS)
            and all(taint in nodes.taints[at] for at in rows)
        ),
        used={NODES: len(rows) * ONE},
        machine=Machine(
            instance_type=nodes.labels[model].get(INSTANCE_TYPE, label[1]),
            allocatable=allocatable,
            capacity={name: nodes.capacity[name][model] for name in allocatable},
            resident={
                name: max(nodes.allocatable[name][at] - column[at] for at in rows)
                for name, column in nodes.free_when_empty.items()
            },
        ),
        status_name=gke_node[1] if gke_node else None,
    )


def remembered(older: tuple[Pool, ...], newer: tuple[Pool, ...], seen_at: str) -> tuple[Pool, ...]:
    """Return `newer`, with the shapes that its groups had before they went to zero.

    Without a status, a group that has lost its nodes is kept, as it may be at zero or gone.
    """
    known = [
        replace(each, last_seen=each.last_seen or seen_at, used={})
        for each in older
        if each.machine and each.member_label and not (each.is_karpenter or each.is_described)
    ]
    pools = []
    for pool in newer:
        at = position_of(pool.status_name or pool.name, known)
        before = None if at is None else known.pop(at)
        if before and not (pool.has_shapes or pool.is_karpenter):
            now = {"limits": pool.limits, "used": pool.used, "status_name": pool.status_name}
            pool = replace(before, manager=pool.manager, **now)
        pools.append(pool)
    if not any(each.manager == "Cluster Autoscaler" for each in newer):
        names = {each.name for each in newer}
        pools += [replace(e, manager=None, limits={}) for e in known if e.name not in names]
    return tuple(pools)
