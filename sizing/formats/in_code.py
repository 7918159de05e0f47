"""Exports for jobs that are configured in code, and our own job as a file."""

import json
from typing import Any

from msgspec.structs import replace

from sizing.core.job import Job
from sizing.core.job.declared import Declared
from sizing.formats import flat
from sizing.formats.editing import differences
from sizing.formats.syntax.yaml import render


def settings_of(job: Job) -> dict[str, str]:
    return {key: value for key, value in flat.flatten(job).items() if isinstance(key, str)}


def python_dict(job: Job) -> str:
    # JSON's escapes are Python's, as long as nothing is split into surrogates.
    return f"spark_conf = {json.dumps(settings_of(job), indent=4, ensure_ascii=False)}\n"


def changed_settings(original: Job, job: Job) -> str:
    lines = []
    for key, value in differences(original, job).items():
        if isinstance(key, str):
            lines.append(
                f"# remove {_word(key)}" if value is None else f"{_word(key)}={_word(value)}"
            )
    return "\n".join(lines or ["# No setting has changed."]) + "\n"


def _word(text: str) -> str:
    return text if text.isprintable() else json.dumps(text, ensure_ascii=False)


def _stated(job: Job) -> dict[str, Any]:
    """Without the fields that are at their defaults."""
    remarks = replace(job.declared.remarks, overridden={}, unknown_fields={}, refused={})
    kept = replace(job.at_index(0).declared, remarks=remarks)
    data = replace(job, declared=kept if job.operator else Declared()).as_json()
    for name in ("app", "scheduler", "driver", "executor", "submit"):
        data[name] = {k: v for k, v in (data[name] or {}).items() if v not in (None, [], {})}
    return {
        name: value
        for name, value in data.items()
        if value not in (None, {}) and (name != "request_mode" or value != Job().request_mode)
    }


def job_json(job: Job) -> str:
    return json.dumps(_stated(job), indent=2, ensure_ascii=False) + "\n"


def job_yaml(job: Job) -> str:
    return render.dump(_stated(job))
