"""The plans and jobs that are judged against a cluster, and would lose their verdicts with it."""

from sizing.base.values import Value
from sizing.models import Actor, Cluster, Plan, Profile
from sizing.services.clusters import cluster_store

MOST_LISTED = 100


class Dependent(Value):
    id: int
    name: str
    team: str


class Dependents(Value):
    """The first 100 of your teams' plans and profiles, and how many there are.

    Those of other teams are only counted, and only for someone who may remove the cluster.
    """

    plans: list[Dependent]
    profiles: list[Dependent]
    plan_count: int
    profile_count: int
    other_teams_count: int | None


def dependents_of(actor: Actor, cluster: Cluster) -> Dependents:
    plans = Plan.visible_to(actor).filter(cluster=cluster).values_list("pk", "name", "team__name")
    jobs = Profile.visible_to(actor).filter(cluster=cluster).values_list("pk", "key", "team__name")
    plan_count, profile_count = plans.count(), jobs.count()
    others = cluster.plan_set.count() + cluster.profiles.count() - plan_count - profile_count
    return Dependents(
        plans=[Dependent(*row) for row in plans[:MOST_LISTED]],
        profiles=[Dependent(*row) for row in jobs[:MOST_LISTED]],
        plan_count=plan_count,
        profile_count=profile_count,
        other_teams_count=None if cluster_store.why_not_manage(actor, cluster) else others,
    )
