"""Small plans, evaluated with no database."""

from datetime import UTC, datetime

from sizing.core.job.parsing import parse_job
from sizing.planning.evaluate import evaluate
from sizing.planning.settings import PlannedJob, PlanSettings

NOW = datetime(2026, 1, 14, tzinfo=UTC)


def sized(driver="2Gi", executor="4Gi", instances=2, **fields):
    """10Gi in all, unless it is told otherwise."""
    executors = {"pod_memory": executor, "instances": instances}
    return {"driver": {"pod_memory": driver}, "executor": executors, **fields}


def with_policy(policy):
    return sized(declared={"schedule": {"cron": "", "concurrency_policy": policy}})


def planned(schedule=None, minutes=60, job=None, **fields):
    job = parse_job(job or sized())
    return {"job": job, "schedule": schedule, "duration_minutes": minutes, **fields}


def plan(*items, memory="25Gi", now=NOW, cluster=None, **settings):
    jobs = [PlannedJob(number, f"job-{number}", **each) for number, each in enumerate(items)]
    quota = {"requests.memory": memory} if memory else {}
    return evaluate(jobs, PlanSettings(**{"quota": quota} | settings), cluster, now)
