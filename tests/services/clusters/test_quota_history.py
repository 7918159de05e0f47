from datetime import UTC, datetime, timedelta

from sizing.core.snapshot.builder import snapshot_of
from sizing.models import Cluster, Team
from sizing.services.clusters import snapshots
from tests.support.objects import quota


def test_old_samples_are_thinned_and_their_peak_survives(db):
    cluster = Cluster.objects.create(team=Team.objects.create(name="a"), name="prod")
    start = datetime(2026, 1, 1, tzinfo=UTC)

    def sample(after, pods):
        objects = [quota("etl", {"pods": "50"}, used={"pods": pods})]
        snapshots.store(cluster, snapshot_of(objects, "objects"), start + after)

    def history():
        return [
            (each.minutes, each.quotas["compute"]["pods"][1] // 1000)
            for each in cluster.samples.all()
        ]

    for minute, pods in ((0, 1), (1, 42), (2, 3), (5, 4), (65, 5)):
        sample(timedelta(minutes=minute), pods)
    assert history() == [(5, 42), (5, 4), (5, 5)]
    sample(timedelta(days=2), 6)
    assert history() == [(60, 42), (60, 5), (5, 6)]
    sample(timedelta(days=15), 7)
    assert history() == [(1440, 42), (60, 6), (5, 7)]
    sample(timedelta(days=401), 8)
    assert history() == [(1440, 6), (1440, 7), (5, 8)]
    assert cluster.snapshots.count() == snapshots.KEPT_SNAPSHOTS
