"""Findings on a job that need no cluster."""

from collections.abc import Iterator

from sizing.core.findings import Finding
from sizing.core.lints import pods, schedulers, statements, unread_keys
from sizing.core.operators import operator_findings
from sizing.core.schedulers import kueue
from sizing.core.schedulers.gang import gang_findings
from sizing.core.workload import Workload


def workload_findings(workload: Workload) -> Iterator[Finding]:
    yield from unread_keys.without_effect(workload)
    yield from pods.findings(workload)
    yield from statements.on_version_and_master(workload)
    yield from operator_findings(workload)
    yield from schedulers.findings(workload.job)
    yield from gang_findings(workload)
    yield from kueue.findings(workload)
