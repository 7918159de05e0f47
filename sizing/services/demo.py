"""Made-up jobs, a cluster and a plan to look around in. Every row is marked, and removable."""

import math
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from sizing.base.values import Json
from sizing.core.cost import Prices
from sizing.core.job.parsing import parse_job
from sizing.core.snapshot.builder import snapshot_of
from sizing.formats.exporting import export
from sizing.models import Actor, Cluster, Plan, Profile
from sizing.services.access.actors import record, team_to_write, writable_teams
from sizing.services.clusters import cluster_store, snapshots
from sizing.services.errors import Conflict
from sizing.services.plans import plan_store
from sizing.services.profiles import profile_store
from sizing.services.profiles.fields import ProfileFields

# Name, namespace, format, language, executors, cores, heap, schedule and minutes.
_JOBS = (
    ("orders-rollup", "demo-etl", "kubeflow", "python", 8, 4, "8g", "0 2 * * *", 50),
    ("clickstream-sessions", "demo-etl", "kubeflow", "jvm", 10, 4, "12g", "0 2 * * *", 80),
    ("inventory-sync", "demo-etl", "stackable", "python", 4, 2, "4g", "0 2 * * *", 25),
    ("fraud-features", "demo-etl", "apache", "python", 6, 4, "10g", "30 2 * * *", 60),
    ("ledger-compaction", "demo-etl", "spark-submit", "jvm", 6, 2, "16g", "0 3 * * 0", 180),
    ("hourly-metrics", "demo-etl", "kubeflow", "jvm", 2, 2, "4g", "10 * * * *", 12),
    ("events-stream", "demo-etl", "apache", "jvm", 3, 2, "6g", None, None),
    ("churn-training", "demo-ml", "kubeflow", "python", 12, 4, "14g", "0 6 * * 1", 240),
    ("embedding-refresh", "demo-ml", "kubeflow", "python", 3, 4, "8g", "0 20 * * *", 90),
)
# Cores and GiB.
_QUOTAS = {"demo-etl": (96, 320), "demo-ml": (48, 192)}
_HISTORY_HOURS = 7 * 24


def is_present(actor: Actor) -> bool:
    return Cluster.visible_to(actor).filter(is_demo=True).exists()


@transaction.atomic
def add(actor: Actor, team_name: str | None) -> None:
    team = team_to_write(actor, team_name)
    if Cluster.objects.filter(team=team, is_demo=True).exists():
        raise Conflict("team", "The team has the demo data already.")
    name = f"demo-{team.pk}" if Cluster.objects.filter(name="demo").exists() else "demo"
    prices = Prices(cpu_hour=0.032, gib_hour=0.004)
    cluster = cluster_store.connect(
        actor, cluster_store.NewCluster(name=name, team=team.name, prices=prices)
    )
    cluster.is_demo = True
    cluster.save()
    for hours_ago in range(_HISTORY_HOURS, -1, -2):
        taken_at = timezone.now() - timedelta(hours=hours_ago)
        busy_share = (
            0.55 + 0.3 * math.cos((taken_at.hour - 3) * math.pi / 12) if hours_ago else 0.45
        )
        snapshots.store(cluster, snapshot_of(_objects(busy_share), "demo"), taken_at)
    made = [profile_store.create(actor, _fields(row, team.name, name)) for row in _JOBS]
    items = [plan_store.Item(each.pk) for each in made if each.namespace == "demo-etl"]
    target = plan_store.PlanTarget(name, "demo-etl")
    plan = plan_store.create(
        actor, plan_store.PlanFields("Demo: nightly ETL", team.name, None, items, target)
    )
    Profile.objects.filter(pk__in=[each.pk for each in made]).update(is_demo=True)
    Plan.objects.filter(pk=plan.pk).update(is_demo=True)


@transaction.atomic
def remove(actor: Actor) -> None:
    actor.require_editor()
    teams = writable_teams(actor)
    names = Cluster.objects.filter(team__in=teams, is_demo=True).values_list("name", flat=True)
    locked = [cluster_store.find_to_manage(actor, name) for name in names]
    Plan.objects.filter(team__in=teams, is_demo=True).delete()
    profile_store.remove(Profile.objects.filter(team__in=teams, is_demo=True))
    for cluster in locked:
        cluster_store.disconnect(actor, cluster.name)
        record(actor, cluster.team_id, "demo.remove", "demo data")


def _fields(
    row: tuple[str, str, str, str, int, int, str, str | None, int | None], team: str, cluster: str
) -> ProfileFields:
    name, namespace, format_name, language, executors, cores, heap, schedule, minutes = row
    main_file = f"local:///jobs/{name}.{'py' if language == 'python' else 'jar'}"
    conf = {"spark.executor.instances": executors, "spark.executor.cores": cores}
    conf_text = conf | {"spark.executor.memory": heap, "spark.driver.memory": "2g"}
    job = {"name": name, "namespace": namespace, "spark_version": "3.5.5", "conf": conf_text}
    app = {"image": "spark:3.5.5", "main_file": main_file}
    source = export(parse_job(job | {"app": app}), format_name).text
    return ProfileFields(
        team=team,
        cluster=cluster,
        tags=["demo"],
        schedule=schedule,
        duration_minutes=minutes,
        source=source,
    )


def _objects(busy_share: float) -> list[object]:
    objects: list[object] = []
    for namespace, (cores, gib) in _QUOTAS.items():
        hard = {"requests.cpu": cores, "requests.memory": f"{gib}Gi", "pods": 60}
        used = {
            "requests.cpu": int(cores * busy_share * 0.8),
            "requests.memory": f"{int(gib * busy_share)}Gi",
            "pods": int(30 * busy_share),
        }
        metadata = {"name": "compute", "namespace": namespace}
        objects.append(
            {
                "kind": "ResourceQuota",
                "metadata": metadata,
                "spec": {"hard": hard},
                "status": {"used": used},
            }
        )
        limits: Json = {"limits": [{"type": "Pod", "min": {"memory": "128Mi"}}]}
        objects.append(
            {"kind": "LimitRange", "metadata": metadata | {"name": "sizes"}, "spec": limits}
        )
    labels = {"node.kubernetes.io/instance-type": "demo-16x64"}
    allocatable = {"cpu": "15890m", "memory": "59824Mi", "pods": 110}
    for number in range(12):
        metadata = {"name": f"demo-node-{number}"}
        objects.append(
            {
                "kind": "Node",
                "metadata": {**metadata, "labels": labels},
                "status": {"allocatable": allocatable, "capacity": {"cpu": 16, "memory": "64Gi"}},
            }
        )
    return objects
