"""Every answer that a real Kueue gave, with its flavors."""

import pytest

from tests.core.helpers import ROLES, assert_has, codes, recordings
from tests.core.queue_objects import application, judged


def _role(pods):
    role = {"coreRequest": pods["cpu"], "memory": f"{pods['memory_mi']}m"}
    role |= {"nodeSelector": pods["node_selector"], "tolerations": pods["tolerations"]}
    return role | (
        {"gpu": {"name": "nvidia.com/gpu", "quantity": pods["gpu"]}} if pods["gpu"] else {}
    )


@pytest.mark.parametrize(("basis", "ending"), [("now", ""), ("empty", "_when_empty")])
def test_admission_and_flavors_are_those_of_a_real_kueue(basis, ending):
    for case in recordings("kueue/queues.jsonl.gz"):
        asked = case["job"]
        roles = {role: _role(asked[role]) for role in ROLES}
        roles["executor"]["instances"] = asked["executor"]["count"]
        job = application(asked["queue"], asked["namespace"], **roles)
        result, admitted = judged(job, case["objects"], basis=basis), case[f"admitted{ending}"]
        queue = {"admitted": admitted, "flavors": case[f"flavors{ending}"]}
        fit = {"queue": queue, "verdict": "fits" if admitted else "refused"}
        assert_has(result, {"fit": fit}, case["id"])
        held = "queue-full" if case["admitted_when_empty"] else "queue-never-admits"
        assert [e for e in codes(result) if "queue" in e] == [held][admitted:], case["id"]
