"""Exports for jobs that are configured in code, and our own job as a file."""

import json
from typing import Any

from msgspec.structs import replace

from sizing.core.job import Job
from sizing.core.job.declared import Declared
from sizing.formats import flat
from sizing.formats.format import JSON, TEXT, YAML, FileType, Format, Written
from sizing.formats.syntax.yaml import render


def settings_of(job: Job) -> dict[str, str]:
    return {key: value for key, value in flat.flatten(job).items() if isinstance(key, str)}


def _python_dict(job: Job) -> Written:
    fields = [flat.name_of(key) for key in flat.flatten(job) if not isinstance(key, str)]
    lost = tuple(name for name in fields if name not in ("language", "spark_version"))
    # JSON's escapes are Python's, as long as nothing is split into surrogates.
    settings = json.dumps(settings_of(job), indent=4, ensure_ascii=False)
    return Written(f"spark_conf = {settings}\n", lost)


def _changed_settings(job: Job, original: Job) -> str:
    lines = []
    for key, value in flat.differences(original, job).items():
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


def job_yaml(job: Job) -> str:
    return render.dump(_stated(job))


PYTHON_DICT = Format(
    name="python",
    title="Python dict",
    file_type=FileType(".py", "text/x-python"),
    write=_python_dict,
)
CHANGES = Format(name="changes", title="Changed settings", file_type=TEXT, view=_changed_settings)
JOB_AS_JSON = Format(
    name="json",
    title="sparkgauge job as JSON",
    file_type=JSON,
    view=lambda job, _: json.dumps(_stated(job), indent=2, ensure_ascii=False) + "\n",
)
JOB_AS_YAML = Format(
    name="yaml", title="sparkgauge job as YAML", file_type=YAML, view=lambda job, _: job_yaml(job)
)
