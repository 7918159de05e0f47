from msgspec.structs import replace

from sizing.core.fit import judge
from sizing.core.fit.constraint import Bound
from sizing.core.fit.target import Target
from sizing.core.fit.verdict import Span
from sizing.core.job.parsing import parse_job
from sizing.core.size import size
from sizing.core.snapshot.builder import snapshot_of
from tests.core.objects import job, node

NODES = [node("small", 4, "12Gi", {"flavor": "a"}), node("large", 64, "256Gi")]
OPEN = Bound(can_start=True, refusal="is held", executors=Span(4, 4), no_executor="none is let in")


def fit_behind(constraint, monkeypatch):
    monkeypatch.setattr(judge, "CONSTRAINTS", (constraint, *judge.CONSTRAINTS))
    return size(parse_job(job()), Target(snapshot_of(NODES, "objects"))).fit


def test_a_constraint_that_holds_the_driver_back_refuses_the_job(monkeypatch):
    fit = fit_behind(lambda case: replace(OPEN, can_start=False), monkeypatch)
    assert (fit.verdict, fit.summary) == ("refused", "The driver is held.")


def test_the_tightest_bound_decides(monkeypatch):
    tight = replace(OPEN, executors=Span(3, 3), executor_room=3)
    fit = fit_behind(lambda case: tight, monkeypatch)
    assert (fit.verdict, fit.executor_room, fit.placement.executors.min) == ("partial", 3, 4)


def test_later_constraints_see_the_narrowed_pods(monkeypatch):
    def flavored(case):
        executor = case.workload.executor
        spec = replace(executor.pods.spec, node_selector={"flavor": "a"})
        executor = replace(executor, pods=replace(executor.pods, spec=spec))
        return replace(OPEN, narrowed=replace(case.workload, executor=executor))

    assert fit_behind(flavored, monkeypatch).placement.executors == Span(1, 1)
