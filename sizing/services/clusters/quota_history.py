"""Quota use over time. Older samples are merged by their maximum, so that peaks survive."""

from datetime import UTC, datetime, timedelta

from sizing.core.snapshot import Snapshot
from sizing.models import Cluster, QuotaSample

# Minutes a sample, and for how long samples stay that fine.
TIERS = ((5, timedelta(days=1)), (60, timedelta(days=14)), (24 * 60, timedelta(days=400)))

_Quotas = dict[str, dict[str, list[int]]]


def _period_start(moment: datetime, minutes: int) -> datetime:
    return datetime.fromtimestamp(moment.timestamp() // (minutes * 60) * minutes * 60, UTC)


def add(cluster: Cluster, snapshot: Snapshot, now: datetime) -> None:
    samples = [
        QuotaSample(
            namespace=name,
            starts_at=now,
            quotas={
                q.name: {k: [n, q.used.get(k, 0)] for k, n in q.hard.items()} for q in each.quotas
            },
        )
        for name, each in snapshot.namespaces.items()
        if each.quotas
    ]
    for minutes, kept_for in TIERS:
        _merge(cluster, samples, minutes)
        aged = cluster.samples.filter(minutes=minutes, starts_at__lt=now - kept_for)
        samples = list(aged)
        aged.delete()


def _merge(cluster: Cluster, samples: list[QuotaSample], minutes: int) -> None:
    starts = {_period_start(each.starts_at, minutes) for each in samples}
    present = cluster.samples.filter(minutes=minutes, starts_at__in=starts)
    merged: dict[tuple[str, datetime], _Quotas] = {}
    for sample in [*present, *samples]:
        quotas = merged.setdefault((sample.namespace, _period_start(sample.starts_at, minutes)), {})
        for name, keys in sample.quotas.items():
            for key, (hard, used) in keys.items():
                most = max(used, quotas.setdefault(name, {}).get(key, [0, 0])[1])
                quotas[name][key] = [hard, most]
    present.delete()
    QuotaSample.objects.bulk_create(
        QuotaSample(
            cluster=cluster, namespace=namespace, starts_at=start, minutes=minutes, quotas=quotas
        )
        for (namespace, start), quotas in merged.items()
    )
