"""What is charged to a quota beyond the job's own pods: by Kubeflow's webhook, and by YuniKorn."""

from collections.abc import Iterator

from sizing.base.values import quoted
from sizing.core.findings import Code, Finding, finding
from sizing.core.fit.quota.ledger import Line
from sizing.core.kube.charges import pod_charge
from sizing.core.kube.requirements import Requirements
from sizing.core.operators.kubeflow_estimates import Estimates
from sizing.core.schedulers.gang import has_task_groups
from sizing.core.workload import SparkRole, Workload


class Surcharges:
    def __init__(self, workload: Workload) -> None:
        job = workload.job
        self._workload = workload
        has_webhook = job.operator == "kubeflow" and not job.server
        self._webhook = Estimates(workload).quota_charge() if has_webhook else {}
        self._has_placeholders = has_task_groups(job)

    def operator_need(self, line: Line) -> int | None:
        """The webhook passes over scoped quotas."""
        return None if line.quota.is_scoped else self._webhook.get(line.key)

    def gang_need(self, line: Line) -> int | None:
        """Each real pod is created while its placeholder still exists."""
        if not self._has_placeholders:
            return None
        count = self._workload.executor_count
        driver = _placeholder(self._workload.driver, line) if line.lead else 0
        executors = _placeholder(self._workload.executor, line) * count if line.each else 0
        return max(line.lead + driver + executors, line.need(count) + executors)

    def findings(self, lines: list[Line]) -> Iterator[Finding]:
        count = self._workload.executor_count
        if any(line.need(count) > line.free for line in lines):
            return
        for line in lines:
            show, quota = line.describe, quoted(line.quota.name)
            if (charged := self.operator_need(line) or 0) > line.free:
                yield finding(
                    Code.OPERATOR_QUOTA_OVERCHARGE,
                    f"The job fits quota {quota}, with {show(line.need(count))} of {line.key} "
                    f"where {show(line.free)} is free. But the Kubeflow operator's own quota "
                    f"webhook, if it is on, charges {show(charged)} and refuses it.",
                    "Turn the operator's resourceQuotaEnforcement off; Kubernetes enforces quotas "
                    "anyway.",
                )
            if (peak := self.gang_need(line) or 0) > line.free:
                yield finding(
                    Code.PLACEHOLDERS_EXCEED_QUOTA,
                    f"The pods need {show(line.need(count))} of {line.key} in quota {quota}, but "
                    f"with YuniKorn's placeholders up to {show(peak)}, and {show(line.free)} is "
                    "free. The gang is then given up, or executors are refused during the swap.",
                    f"Raise the quota by {show(peak - line.free)}, or limit YuniKorn's queue "
                    "instead of the namespace.",
                    "scheduler.name",
                )


def _placeholder(role: SparkRole | None, line: Line) -> int:
    if role is None:
        return 0
    requests = role.size.pod.requests
    return pod_charge(Requirements(requests, requests)).get(line.key, 0)
