"""Advice that can be applied unread: in small steps, past the gate, and with nothing left over."""

from collections import Counter
from collections.abc import Callable

from sizing.base.values import Value
from sizing.core.findings import Code, Finding
from sizing.core.job import Job
from sizing.core.result import Result
from sizing.eventlog.advice.advising import Advice, apply_rules
from sizing.eventlog.advice.caution import Caution
from sizing.eventlog.advice.needs import Run

# One change can give ground for another, as fewer executors do for more scratch disk.
_MAX_ROUNDS = 5

Judge = Callable[[Job], Result]


class Held(Value, frozen=True):
    """Advice that is not part of the changes."""

    title: str
    reason: str


def advise_safely(job: Job, runs: list[Run], judge: Judge) -> tuple[Job, list[Advice], list[Held]]:
    """Returns the advised job, for which the same runs give no further advice."""
    caution, standing = Caution.after(runs), judge(job)
    advice: list[Advice] = []
    held: list[Held] = []

    def accepts(changed: Job, steps: list[Advice]) -> bool:
        nonlocal standing
        result = judge(changed)
        if objection := _objection(standing, result, steps):
            held.extend(Held(step.title, objection) for step in steps)
            return False
        standing = result
        return True

    for _ in range(_MAX_ROUNDS):
        held.clear()
        job, more = apply_rules(job, runs, caution, accepts)
        advice += more
        if not more:
            break
    return job, advice, held


def _objection(before: Result, after: Result, steps: list[Advice]) -> str | None:
    """A change may bring no new warning or error, nor ask for more where there is too little."""
    troubles = _troubles(after)
    gained = Counter(each.code for each in troubles) - Counter(e.code for e in _troubles(before))
    objections = [each for each in troubles if each.code in gained]
    if any(step.saved_memory_mib < 0 or step.saved_cpu_millis < 0 for step in steps):
        is_short = after.fit is not None and after.fit.verdict in ("partial", "refused")
        objections += [each for each in troubles if is_short or each.code == Code.OVER_BUDGET]
    if objections:
        return f"{objections[0].code}: {objections[0].message}"
    if before.fit and after.fit and before.fit.verdict == "fits" != after.fit.verdict:
        return f"The verdict would be {after.fit.verdict}."
    return None


def _troubles(result: Result) -> list[Finding]:
    return [each for each in result.findings if each.severity != "info"]
