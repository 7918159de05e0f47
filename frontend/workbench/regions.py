"""The parts of the workbench that follow the what-if, each rendered on its own."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.template import Context, Engine
from msgspec import to_builtins
from msgspec.structs import replace

from frontend.charts import gauges
from frontend.charts.bars import bars_of
from frontend.workbench import controls, sharing
from frontend.workbench.state import State
from frontend.workbench.what_if import Bench
from sizing.base.values import InvalidInput, Json
from sizing.checking.proposing import proposals_for
from sizing.core.build import build_workload
from sizing.core.diagnosis import Diagnosis, diagnose
from sizing.core.findings import Refusal
from sizing.core.job import ROLES
from sizing.core.job.redaction import masked_job
from sizing.core.size import size
from sizing.formats.masking import masked_diff, masked_text
from sizing.formats.source import Source, Unreadable
from sizing.services.profiles.comparing import between_revisions
from sizing.services.runs import run_store

_Context = dict[str, Any]


def view_of(bench: Bench) -> Json:
    """What the page needs to redraw itself; in mid-drag, only what the slider moves."""
    result, is_dragging = bench.result, bench.state.is_dragging
    diagnosis = _diagnosis(bench)
    contexts = {
        "summary": _summary(bench),
        "findings": {"findings": list(_located(bench))},
        "conf": {"rows": _conf_rows(bench), "result": result},
        "fit": _fit(bench),
        "diagnosis": {
            "diagnosis": diagnosis,
            "has_error": bench.state.error.strip(),
            "result": result,
        },
    }
    if not is_dragging:
        contexts |= {
            "origin": {"readings": bench.readings, "chosen": bench.base.declared.source_index},
            "notices": {"bench": bench},
            "newer": _newer(bench),
            "file": _file(bench),
            "proposals": _proposals(bench),
        }
    regions = {name: _rendered(name, each) for name, each in contexts.items()}
    regions |= {name: _rendered("role", each) for name, each in _roles(bench, diagnosis)}
    link = None if is_dragging else sharing.link_query(bench)
    return {
        "regions": regions,
        "sliders": to_builtins(_sliders(bench)),
        "fields": controls.texts(result.job or bench.job, result),
        # The sliders of a job with no pods follow from its steps, so the page must keep those.
        "changes": bench.changes if result.totals else None,
        "format": None if is_dragging else bench.format,
        "query": link,
        "address": None if is_dragging else sharing.address_query(bench, link),
        "cluster": bench.cluster_name,
        "job_index": bench.base.declared.source_index if bench.readings else None,
        "title": bench.profile.key if bench.profile else result.name or "Unnamed job",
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


def _newer(bench: Bench) -> _Context:
    profile, opened = bench.profile, bench.revision
    if not (profile and opened) or opened.number == profile.revision:
        return {}
    differences = between_revisions(opened, profile.head)
    return {"opened": opened, "newest": profile.head, "differences": differences}


def _sliders(bench: Bench) -> dict[str, controls.Position]:
    """With no pods they stay where they were put, so that they can be moved back."""
    if bench.result.totals or bench.last_built is None:
        return controls.positions(bench.job, bench.result)
    built = bench.last_built
    found = controls.positions(built.job, size(built.job, built=built))
    for move in bench.moves_since:
        if (name := f"{move.role}.{move.control}") in found:
            position = found[name]
            found[name] = replace(
                position, value=move.value, max=max(position.max, move.value or 0)
            )
    return found


def _diagnosis(bench: Bench) -> Diagnosis | None:
    with suppress(Refusal):
        if bench.state.error.strip():
            return diagnose(
                bench.state.error,
                build_workload(masked_job(bench.job)),
                bench.state.error_pod or None,
            )
    return None


def _roles(bench: Bench, diagnosis: Diagnosis | None) -> Iterator[tuple[str, _Context]]:
    state = bench.state
    move = state.steps[-1].move if state.is_dragging and state.steps else None
    wants_peaks = state.shows_peaks or not move
    peaks = run_store.recent_peaks_mib(bench.profile) if bench.profile and wants_peaks else {}
    for name in (move.role,) if move else ROLES:
        pod, ghost = getattr(bench.result, name), getattr(bench.ghost, name)
        context = {"role": name, "size": pod, "result": bench.result}
        if pod:
            context["bars"] = bars_of(name, pod, ghost, peaks.get(name, {}))
            context["shows_inside"] = state.shows_inside or not move
            context["lit"] = diagnosis.pool if diagnosis and diagnosis.role == name else None
            context["ghost_name"] = (
                f"Revision {bench.revision.number}" if bench.revision else "At the start"
            )
        yield name, context


def _summary(bench: Bench) -> _Context:
    severities = [each.severity for each in bench.result.findings]
    return {
        "result": bench.result,
        "before": bench.ghost.totals,
        "prices": bench.cluster.prices if bench.cluster else None,
        "cluster": bench.cluster,
        "errors": severities.count("error"),
        "warnings": severities.count("warning"),
    }


def _located(bench: Bench) -> Iterator[_Context]:
    reading = bench.readings[bench.base.declared.source_index] if bench.readings else None
    for found in bench.result.findings:
        line = reading.sheet.line_of(found.setting) if reading and found.setting else None
        yield {"finding": found, "line": line}


def _conf_rows(bench: Bench) -> list[_Context]:
    conf, before = bench.result.conf, bench.ghost.conf
    return [
        {
            "key": key,
            "value": conf.get(key),
            "was": before.get(key),
            "is_changed": conf.get(key) != before.get(key),
        }
        for key in sorted(conf | before)
    ]


def _fit(bench: Bench) -> _Context:
    fit, executor = bench.result.fit, bench.result.executor
    node = fit.placement.node if fit and fit.placement else None
    snapshot = bench.target.snapshot if bench.target else None
    return {
        "fit": fit,
        "result": bench.result,
        "quotas": [
            gauges.quota_gauge(row) for row in (fit.quotas if fit else ()) if row.need != "0"
        ],
        "namespaces": list(snapshot.namespaces) if snapshot else [],
        "node": node,
        "node_gauges": gauges.node_gauges(node, executor.pod.requests) if node and executor else [],
    }


def _proposals(bench: Bench) -> _Context:
    state = bench.state
    budget = {
        name: text
        for name, text in (("cpu", state.budget_cpu), ("memory", state.budget_memory))
        if text.strip()
    }
    if not state.proposes:
        return {}
    if not budget and bench.target is None:
        return {"problem": "Choose a cluster, or give a budget."}
    try:
        return {"answer": proposals_for(masked_job(bench.job), bench.target, budget)}
    except InvalidInput as error:
        return {"problem": error.message}


def _file(bench: Bench) -> _Context:
    try:
        export = bench.export()
    except Refusal as refusal:
        return {"refusal": refusal.findings}
    if export.is_edit and bench.source:
        source = replace(bench.source, path=export.file_name)
        return {"export": export, "diff": masked_diff(source, export.text).splitlines()[2:]}
    return {"export": export, "text": masked_text(Source("", export.text))}
