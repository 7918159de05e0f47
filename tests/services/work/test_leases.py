from datetime import timedelta

import pytest
from django.utils import timezone

from sizing.models import Profile, Upload
from sizing.services.work import uploads
from sizing.services.work.leases import Lease, LeaseLost
from tests.support.client import work_off
from tests.support.objects import manifest


def expire():
    Upload.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


@pytest.fixture
def waiting(api):
    return Upload.objects.filter(
        pk=api.ok("POST", "profiles/import/?background=true", manifest())["id"]
    )


def test_work_that_is_held_waits_until_its_lease_runs_out(waiting):
    dead_workers = Lease.claim(waiting)
    work_off()
    assert not Profile.objects.exists()
    expire()
    work_off()
    assert (waiting.get().state, Profile.objects.count()) == ("done", 1)
    with pytest.raises(LeaseLost):
        dead_workers.release()


def test_an_upload_that_keeps_killing_its_worker_is_given_up(waiting):
    waiting.update(attempts=uploads.MAX_ATTEMPTS)
    work_off()
    assert (waiting.get().state, waiting.get().chunks.count()) == ("failed", 0)


def test_a_team_cannot_queue_uploads_without_end(api):
    statuses = [
        api.send("POST", "profiles/import/?background=true", manifest()).status_code
        for _ in range(21)
    ]
    assert statuses == [202] * 20 + [429]
