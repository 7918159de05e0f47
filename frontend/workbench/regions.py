"""The parts of the workbench that follow the what-if, each rendered on its own."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.template import Context, Engine
from msgspec import to_builtins
from msgspec.structs import replace

from frontend.charts import gauges
from frontend.charts.bars import bars_of
from frontend.tiles import job_tiles
from frontend.workbench import controls, run_time, sharing
from frontend.workbench.state import State
from frontend.workbench.what_if import WhatIf
from sizing.base.values import InvalidInput, Json
from sizing.checking.proposing import proposals_for
from sizing.core.build import build_workload
from sizing.core.diagnosis import Diagnosis, diagnose
from sizing.core.findings import JobRejected
from sizing.core.fit.queues.admission import TITLES
from sizing.core.job import ROLES
from sizing.core.job.redaction import masked_job
from sizing.core.kube.quantity import parse_amounts
from sizing.core.kube.wording import total_of
from sizing.core.size import size
from sizing.formats.masking import masked_diff, masked_text
from sizing.formats.source import Source, Unreadable
from sizing.services.profiles.comparing import between_revisions
from sizing.services.runs import predictions, proposing, run_store

_Context = dict[str, Any]


def view_of(what_if: WhatIf) -> Json:
    """What the page needs to redraw itself; in mid-drag, only what the slider moves."""
    result, is_dragging = what_if.result, what_if.state.is_dragging
    diagnosis = _diagnosis(what_if)
    contexts: dict[str, _Context] = {
        "summary": {"items": job_tiles(result, what_if.baseline, what_if.cluster)}
    }
    if not what_if.state.skips_sides:
        contexts |= {
            "findings": {"findings": list(_located(what_if))},
            "conf": {"rows": _conf_rows(what_if), "result": result},
            "fit": _fit(what_if),
            "diagnosis": {
                "diagnosis": diagnosis,
                "has_error": what_if.state.error.strip(),
                "result": result,
            },
        }
    if not is_dragging:
        contexts |= {
            "origin": {"readings": what_if.readings, "chosen": what_if.base.source_index},
            "notices": {"what_if": what_if},
            "newer": _newer(what_if),
            "file": _file(what_if),
            "proposals": _proposals(what_if),
        }
    contexts |= run_time.contexts_of(what_if)
    regions = {name: _rendered(name, each) for name, each in contexts.items()}
    regions |= {name: _rendered("role", each) for name, each in _roles(what_if, diagnosis)}
    link = None if is_dragging else sharing.link_query(what_if)
    return {
        "regions": regions,
        "is_partial": is_dragging,
        "sliders": to_builtins(_sliders(what_if)),
        "fields": controls.texts(result.job or what_if.job, result),
        # The sliders of a job with no pods follow from its steps, so the page must keep those.
        "changes": what_if.changes if result.totals and not is_dragging else None,
        "format": None if is_dragging else what_if.format,
        "query": link,
        "address": None if is_dragging else sharing.address_query(what_if, link),
        "cluster": what_if.cluster_name,
        "job_index": what_if.base.source_index if what_if.readings else None,
        "title": what_if.profile.key if what_if.profile else result.name or "Unnamed job",
    }


def view_of_unreadable(state: State, error: Unreadable) -> Json:
    return {
        "regions": {"origin": _rendered("origin", {"error": error})},
        "is_unreadable": True,
        "address": sharing.draft_query(state),
    }


def _rendered(name: str, context: _Context) -> str:
    """Localising its hundreds of numbers would slow every move of a slider, and change none."""
    template = Engine.get_default().get_template(f"workbench/{name}.html")
    return template.render(Context(context, use_l10n=False))


def _newer(what_if: WhatIf) -> _Context:
    profile, opened = what_if.profile, what_if.revision
    if not (profile and opened) or opened.number == profile.revision:
        return {"has_lost_profile": what_if.has_lost_profile}
    differences = between_revisions(opened, profile.head)
    return {"opened": opened, "newest": profile.head, "differences": differences}


def _sliders(what_if: WhatIf) -> dict[str, controls.Position]:
    """With no pods they stay where they were put, so that they can be moved back."""
    if what_if.result.totals or what_if.last_built is None:
        return controls.positions(what_if.job, what_if.result)
    built = what_if.last_built
    found = controls.positions(built.job, size(built.job, built=built))
    for move in what_if.moves_since:
        if (name := f"{move.role}.{move.control}") in found:
            position = found[name]
            found[name] = replace(
                position, value=move.value, max=max(position.max, move.value or 0)
            )
    return found


def _diagnosis(what_if: WhatIf) -> Diagnosis | None:
    with suppress(JobRejected):
        if what_if.state.error.strip():
            return diagnose(
                what_if.state.error,
                build_workload(masked_job(what_if.job)),
                what_if.state.error_pod or None,
            )
    return None


def _roles(what_if: WhatIf, diagnosis: Diagnosis | None) -> Iterator[tuple[str, _Context]]:
    state = what_if.state
    move = state.steps[-1].move if state.is_dragging and state.steps else None
    peaks = run_store.peaks_mib(what_if.runs) if what_if.runs else {}
    for name in (move.role,) if move else ROLES:
        pod, baseline = getattr(what_if.result, name), getattr(what_if.baseline, name)
        context = {"role": name, "size": pod, "result": what_if.result}
        if pod:
            context["bars"] = bars_of(name, pod, baseline, peaks.get(name, {}))
            context["shows_inside"] = state.shows_inside or not move
            context["lit"] = diagnosis.pool if diagnosis and diagnosis.role == name else None
            context["baseline_name"] = (
                f"Revision {what_if.revision.number}" if what_if.revision else "At the start"
            )
        yield name, context


def _located(what_if: WhatIf) -> Iterator[_Context]:
    reading = what_if.readings[what_if.base.source_index] if what_if.readings else None
    for found in what_if.result.findings:
        line = reading.builder.line_of(found.setting) if reading and found.setting else None
        yield {"finding": found, "line": line}


def _conf_rows(what_if: WhatIf) -> list[_Context]:
    conf, before = what_if.result.conf, what_if.baseline.conf
    return [
        {
            "key": key,
            "value": conf.get(key),
            "was": before.get(key),
            "is_changed": conf.get(key) != before.get(key),
        }
        for key in sorted(conf | before)
    ]


def _fit(what_if: WhatIf) -> _Context:
    fit, executor = what_if.result.fit, what_if.result.executor
    scale_up = fit.scale_up if fit and fit.scale_up and fit.scale_up.nodes else None
    new_node = scale_up.node if scale_up else None
    node = new_node or (fit.placement.node if fit and fit.placement else None)
    snapshot = what_if.target.snapshot if what_if.target else None
    queue = fit.queue if fit else None
    quota_rows, queue_rows = fit.quotas if fit else (), queue.limits if queue else ()
    return {
        "fit": fit,
        "result": what_if.result,
        "quotas": [gauges.quota_gauge(row) for row in quota_rows if row.need != "0"],
        "queue_title": queue and TITLES[queue.scheduler],
        "queue_gauges": [gauges.quota_gauge(row) for row in queue_rows if row.need != "0"],
        "namespaces": list(snapshot.namespaces) if snapshot else [],
        "scale_up": scale_up,
        "stranded": scale_up and total_of(parse_amounts(scale_up.stranded)),
        "node": node,
        "is_node_new": new_node is not None,
        "node_gauges": gauges.node_gauges(node, executor.pod.requests) if node and executor else [],
    }


def _proposals(what_if: WhatIf) -> _Context:
    state = what_if.state
    budget = {
        name: text
        for name, text in (("cpu", state.budget_cpu), ("memory", state.budget_memory))
        if text.strip()
    }
    if not state.proposes:
        return {}
    job, target, profile = masked_job(what_if.job), what_if.target, what_if.profile
    try:
        if profile and what_if.runs:
            goal = predictions.goal_of(profile)
            return {"answer": proposing.proposals(profile, job, target, budget, goal)}
        if not budget and target is None:
            return {"problem": "Choose a cluster, or give a budget."}
        return {"answer": proposals_for(job, target, budget)}
    except InvalidInput as error:
        return {"problem": error.message}


def _file(what_if: WhatIf) -> _Context:
    try:
        export = what_if.export()
    except JobRejected as refusal:
        return {"refusal": refusal.findings}
    if export.is_edit and what_if.source:
        source = replace(what_if.source, path=export.file_name)
        return {"export": export, "diff": masked_diff(source, export.text).splitlines()[2:]}
    return {"export": export, "text": masked_text(Source("", export.text))}
