"""How much heap a run needed."""

from sizing.base.wording import mib, size
from sizing.core.job import RoleName
from sizing.core.spark.heap import RESERVED_MIB, read_heap_rule
from sizing.core.spark.settings import Settings
from sizing.core.spark.sizes import MIB_BYTES
from sizing.eventlog import evidence
from sizing.eventlog.advice.needs import Need, Run, Says, rounded_mib

MIN_HEAP_MIB = 1024
MARGIN = 1.15
SPARSE_MARGIN = 1.3
DRIVER_MARGIN = 1.5
# The most of a peak that is ever taken for garbage.
GARBAGE_SHARE = 0.3
BUSY_GC_SHARE = 0.1
STARVED_GC_SHARE = 0.2
FULL_SHARE = 0.9
RESCUE_MIB = 3072


def heap_need(run: Run, role: RoleName, had_mib: int, *, is_mended: bool) -> Need:
    """`is_mended` is for a run after which a larger heap has proved enough."""
    summary = run.summary
    if summary.suffered(role, "heap"):
        return _after_failure(role, had_mib, is_mended)
    if role == summary.task_role and (pressed := _under_pressure(run, role, had_mib)):
        return pressed
    peak_mib = run.peak_mib(role, "JVMHeapMemory")
    if role == summary.task_role:
        need_mib, seen, margin = _for_tasks(run, role, peak_mib)
    else:
        need_mib = peak_mib * DRIVER_MARGIN
        seen = f"The driver's heap peaked at {mib(peak_mib)} of {mib(had_mib)}, garbage included."
        margin = f"{DRIVER_MARGIN - 1:.0%} above the peak"
    if need_mib < MIN_HEAP_MIB:
        need_mib, margin = MIN_HEAP_MIB, f"Spark's default of 1g, which is more than {margin}"
    is_sure = evidence.is_whole(summary) and evidence.is_heap_measured(summary, role)
    says = Says.ENOUGH if is_sure else Says.NO_LESS
    return Need(min(rounded_mib(need_mib), had_mib), says, seen, f"{margin}.")


def _after_failure(role: RoleName, had_mib: int, is_mended: bool) -> Need:
    seen = f"The {role} ran out of its heap of {mib(had_mib)}."
    if is_mended:
        return Need(rounded_mib(2 * had_mib), Says.MORE, seen, "Twice the heap that failed.")
    margin = (
        f"Twice that heap, and at least {mib(RESCUE_MIB)} more: a run that dies does not show "
        "how much it lacked. The next run shows what can be given back."
    )
    return Need(rounded_mib(max(2 * had_mib, had_mib + RESCUE_MIB)), Says.MORE, seen, margin)


def _under_pressure(run: Run, role: RoleName, had_mib: int) -> Need | None:
    summary, gc_share = run.summary, evidence.gc_share(run.summary)
    if evidence.has_spilled_heavily(summary) and not evidence.spills_off_heap(summary):
        seen = f"Tasks spilled {size(summary.tasks.memory_spilled_bytes)} with {mib(had_mib)}."
        return Need(rounded_mib(2 * had_mib), Says.MORE, seen, "Twice the heap that spilled.")
    is_full = run.peak_mib(role, "JVMHeapMemory") >= FULL_SHARE * had_mib
    if is_full and gc_share >= STARVED_GC_SHARE:
        seen = (
            f"The heap of {mib(had_mib)} was full, and collecting took {gc_share:.0%} of the time."
        )
        return Need(rounded_mib(1.5 * had_mib), Says.MORE, seen, "Half as much again.")
    if evidence.has_spilled(summary):
        return Need(had_mib, Says.NO_LESS, f"Tasks spilled with {mib(had_mib)}.", "That heap.")
    return None


def _for_tasks(run: Run, role: RoleName, peak_mib: float) -> tuple[float, str, str]:
    """The larger of what Spark's own pools need, and what cannot be taken for garbage."""
    summary, demand = run.summary, run.summary.demand
    factor = MARGIN if evidence.is_polled_closely(summary) else SPARSE_MARGIN
    execution_mib = demand.executor_execution_bytes / MIB_BYTES
    if evidence.spills_off_heap(summary):
        execution_mib = 0
    managed_mib = max(
        run.peak_mib(role, "OnHeapUnifiedMemory"),
        run.peak_mib(role, "OnHeapStorageMemory") + execution_mib,
    )
    fraction = read_heap_rule(Settings(run.workload.conf, run.workload.rules)).unified_fraction
    by_pools_mib = RESERVED_MIB + managed_mib * factor / max(fraction, 0.01)
    kept_mib = max(demand.held_heap_bytes / MIB_BYTES, peak_mib * (1 - GARBAGE_SHARE))
    if summary.skewed_stages or evidence.gc_share(summary) >= BUSY_GC_SHARE:
        kept_mib = peak_mib
    kept_mib = min(kept_mib, peak_mib)
    seen = (
        f"The heap peaked at {mib(peak_mib)}, garbage included. Execution and storage needed "
        f"{mib(managed_mib)}, and collecting took {evidence.gc_share(summary):.0%} of task time."
    )
    if by_pools_mib >= kept_mib * factor:
        share = f"which get {fraction:.0%} of the heap beyond {RESERVED_MIB} MiB"
        return by_pools_mib, seen, f"{factor - 1:.0%} above execution and storage, {share}"
    return kept_mib * factor, seen, f"{factor - 1:.0%} above the {mib(kept_mib)} that may be live"
