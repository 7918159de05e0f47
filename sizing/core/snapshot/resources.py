"""The kinds of object that a snapshot is made of, and where an API server serves each."""

from sizing.base.values import Value
from sizing.core.snapshot import definitions
from sizing.core.snapshot import objects as kube


class Resource(Value, frozen=True):
    """One kind of object. Of its `versions`, the first that is served is read."""

    kind: str
    plural: str
    type: type[kube.ClusterObject]
    group: str = ""
    versions: tuple[str, ...] = ("v1",)
    is_namespaced: bool = False
    # If given, only the objects of these names are asked for, and a role need grant no others.
    names: tuple[str, ...] = ()

    @property
    def full_name(self) -> str:
        """As kubectl takes it."""
        return f"{self.plural}.{self.group}" if self.group else self.plural


NAMESPACES = Resource("Namespace", "namespaces", kube.NamespaceObject)
QUOTAS = Resource("ResourceQuota", "resourcequotas", kube.QuotaObject, is_namespaced=True)
LIMIT_RANGES = Resource("LimitRange", "limitranges", kube.LimitRangeObject, is_namespaced=True)
NODES = Resource("Node", "nodes", kube.NodeObject)
PODS = Resource("Pod", "pods", kube.PodObject, is_namespaced=True)

# Each may be forbidden or absent. The builder keeps their objects, for `SnapshotBuilder.kept`.
OPTIONAL = (
    Resource("PriorityClass", "priorityclasses", kube.PriorityClassObject, "scheduling.k8s.io"),
    Resource(
        definitions.KIND,
        "customresourcedefinitions",
        definitions.DefinitionObject,
        "apiextensions.k8s.io",
        names=definitions.NAMES,
    ),
)
RESOURCES = (NAMESPACES, QUOTAS, LIMIT_RANGES, NODES, PODS, *OPTIONAL)
