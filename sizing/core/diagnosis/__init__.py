"""From a failed job's error to the pod and the pool at fault, and a change that answers it."""

from collections.abc import Callable

from sizing.core.diagnosis import memory, room
from sizing.core.diagnosis.answer import Answer
from sizing.core.diagnosis.symptoms import Cause, cause_in, role_in
from sizing.core.job import RoleName
from sizing.core.values import Json, Value
from sizing.core.workload import SparkRole, Workload

MAX_ERROR_CHARS = 200_000

_ANSWERS: dict[Cause, Callable[[Workload, SparkRole, str], Answer]] = {
    "result-size": memory.result_size,
    "python-memory": memory.python_memory,
    "direct-memory": memory.direct_memory,
    "native-memory": memory.native_memory,
    "heap": memory.heap,
    "disk": room.disk,
    "node-memory": memory.node_memory,
    "container-kill": memory.container_kill,
    "missing-limit": room.missing_limit,
    "quota": room.quota,
    "no-node": room.no_node,
}


class Diagnosis(Value, frozen=True):
    """`pool` is null where no memory is at fault. A change is a first step, not a measurement."""

    cause: Cause
    role: RoleName
    # Whether the text left the pod open, so that the likelier one was taken.
    is_role_assumed: bool
    pool: str | None
    title: str
    explanation: str
    change: str
    changes: Json


def diagnose(text: str, workload: Workload, role_name: RoleName | None = None) -> Diagnosis | None:
    """None for an error that is not known here; it gets no guess."""
    if (cause := cause_in(text)) is None or not workload.roles:
        return None
    named = "driver" if cause == "result-size" else role_name or role_in(text)
    role = next((each for each in workload.roles if each.name == named), workload.roles[-1])
    if named and named != role.name:
        answer = Answer(
            None,
            f"The {named} has no pod of Spark's making",
            "This job's settings do not size it.",
            f"Give the {named} more room wherever it runs.",
        )
    else:
        answer = _ANSWERS[cause](workload, role, text)
    facts = (answer.pool, answer.title, answer.explanation, answer.change, answer.changes)
    return Diagnosis(cause, named or role.name, named is None, *facts)
