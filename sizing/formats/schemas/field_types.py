"""The types that the operators' CRDs demand, for the fields that bear on a job.

A type is `str`, `int`, `bool`, QUANTITY, a list of one type, or a mapping in which ANY_KEY stands
for every other key. Left out are the pod templates that Kubeflow's and Stackable's CRDs leave open.
"""

from typing import Any

QUANTITY = (str, int)
ANY_KEY = "*"

Types = dict[str, Any]


def _all(kind: object, names: str) -> Types:
    return dict.fromkeys(names.split(), kind)


_TEXTS: Types = {ANY_KEY: str}
_AMOUNTS: Types = {ANY_KEY: QUANTITY}
_METADATA = _all(str, "name generateName namespace") | _all(_TEXTS, "labels annotations")

# k8s.io/api/core/v1/types.go
_ENV = [_all(str, "name value")]
_RESOURCES = _all(_AMOUNTS, "requests limits")
_MOUNTS = [_all(str, "name mountPath subPath") | {"readOnly": bool}]
_CONTAINERS = [
    _all(str, "name image restartPolicy")
    | _all([str], "command args")
    | {"env": _ENV, "resources": _RESOURCES, "volumeMounts": _MOUNTS}
]
_CLAIM = {"spec": {"storageClassName": str, "accessModes": [str], "resources": _RESOURCES}}
_VOLUMES = [
    {
        "name": str,
        "emptyDir": {"medium": str, "sizeLimit": QUANTITY},
        "hostPath": _all(str, "path type"),
        "persistentVolumeClaim": {"claimName": str, "readOnly": bool},
        "ephemeral": {"volumeClaimTemplate": _CLAIM},
    }
]
_TERM = _all([{"key": str, "operator": str, "values": [str]}], "matchExpressions matchFields")
_NODE_AFFINITY = {
    "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [_TERM]},
    "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": int, "preference": _TERM}],
}
_POD = _all(str, "schedulerName priorityClassName") | {
    "nodeSelector": _TEXTS,
    "tolerations": [_all(str, "key operator value effect") | {"tolerationSeconds": int}],
    "affinity": {"nodeAffinity": _NODE_AFFINITY},
    "initContainers": _CONTAINERS,
    "terminationGracePeriodSeconds": int,
    "hostNetwork": bool,
}

# api/v1beta2/sparkapplication_types.go and api/v1alpha1/sparkconnect_types.go, of Kubeflow
_ALLOCATION = _all(bool, "enabled shuffleTrackingEnabled")
_ALLOCATION |= _all(int, "initialExecutors minExecutors maxExecutors shuffleTrackingTimeout")
_KUBEFLOW_ROLE = (
    _POD
    | _all(str, "coreRequest coreLimit memory memoryLimit memoryOverhead")
    | _all(str, "image serviceAccount javaOptions")
    | _all(_TEXTS, "labels annotations envVars")
    | {"cores": int, "gpu": {"name": str, "quantity": int}}
    | {"env": _ENV, "sidecars": _CONTAINERS, "volumeMounts": _MOUNTS}
)
_KUBEFLOW = (
    _all(str, "type mode image sparkVersion pythonVersion mainClass mainApplicationFile")
    | _all(str, "memoryOverheadFactor batchScheduler proxyUser")
    | _all(_TEXTS, "sparkConf hadoopConf nodeSelector")
    | _all([str], "arguments imagePullSecrets")
    | {
        "driver": _KUBEFLOW_ROLE,
        "executor": _KUBEFLOW_ROLE | {"instances": int},
        "dynamicAllocation": _ALLOCATION,
        "batchSchedulerOptions": _all(str, "queue priorityClassName") | {"resources": _AMOUNTS},
        "deps": _all([str], "jars files pyFiles packages"),
        "restartPolicy": {"type": str} | _all(int, "onFailureRetries onFailureRetryInterval"),
        "timeToLiveSeconds": int,
        "volumes": _VOLUMES,
    }
)
_SCHEDULED = _all(str, "schedule timeZone concurrencyPolicy") | {"suspend": bool}
_CONNECT = _all(str, "image sparkVersion") | _all(_TEXTS, "sparkConf hadoopConf")
_CONNECT |= {"server": {"cores": int, "memory": str}, "dynamicAllocation": _ALLOCATION}
_CONNECT |= {"executor": {"cores": int, "instances": int, "memory": str}}

# rust/operator-binary/src/crd/mod.rs and connect/crd.rs, of Stackable
_SIZES = {"resources": {"cpu": _all(QUANTITY, "min max"), "memory": {"limit": QUANTITY}}}
_LOGGING = {"logging": {"enableVectorAgent": bool}}
_SELECTOR = {"affinity": {"nodeSelector": _TEXTS}}
_PRODUCT = _all(str, "productVersion custom")
_STACKABLE_ROLE = {"config": _SIZES | _LOGGING | _SELECTOR, "envOverrides": _TEXTS}
_STACKABLE = _all(str, "mode image mainClass mainApplicationFile") | {
    "args": [str],
    "env": _ENV,
    "sparkConf": _TEXTS,
    "job": {"config": _SIZES | _SELECTOR},
    "driver": _STACKABLE_ROLE,
    "executor": _STACKABLE_ROLE | {"replicas": int},
}
_CONNECT_ROLE = {"config": _SIZES | _LOGGING, "configOverrides": {ANY_KEY: _TEXTS}}
_CONNECT_SERVER = {"image": _PRODUCT, "args": [str]} | _all(_CONNECT_ROLE, "server executor")

# spark-operator-api's ApplicationSpec.java, of Apache
_POD_SPEC = _POD | {"containers": _CONTAINERS, "volumes": _VOLUMES, "serviceAccountName": str}
_APACHE = (
    _all(str, "mainClass jars pyFiles sparkRFiles files deploymentMode proxyUser")
    | _all(
        {"podTemplateSpec": {"metadata": _METADATA, "spec": _POD_SPEC}}, "driverSpec executorSpec"
    )
    | {"sparkConf": _TEXTS, "driverArgs": [str], "runtimeVersions": {"sparkVersion": str}}
    | {
        "applicationTolerations": {
            "instanceConfig": _all(int, "initExecutors minExecutors maxExecutors")
        }
    }
)

_SPECS: dict[tuple[str, str], Types] = {
    # Kubeflow's earlier versions had other types.
    ("sparkoperator.k8s.io/v1beta2", "SparkApplication"): _KUBEFLOW,
    ("sparkoperator.k8s.io/v1beta2", "ScheduledSparkApplication"): _SCHEDULED
    | {"template": _KUBEFLOW},
    ("sparkoperator.k8s.io/v1alpha1", "SparkConnect"): _CONNECT,
    ("spark.stackable.tech/v1alpha1", "SparkApplication"): _STACKABLE | {"sparkImage": _PRODUCT},
    ("spark.stackable.tech/v1alpha1", "SparkConnectServer"): _CONNECT_SERVER,
    ("spark.apache.org/v1beta1", "SparkApplication"): _APACHE,
    ("spark.apache.org/v1", "SparkApplication"): _APACHE,
}
# By apiVersion and kind.
TYPES = {kind: {"metadata": _METADATA, "spec": spec} for kind, spec in _SPECS.items()}
