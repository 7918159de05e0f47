"""Fills in what the first release did not record: profiles' origins, and what shifts apply to."""

import json
from typing import Any

from django.db import migrations


def _key(job: dict[str, Any], path: str) -> str:
    """The key that an import gives a job, as the rule stood when origins were added."""
    if job.get("name"):
        namespace = job.get("namespace") or job.get("conf", {}).get("spark.kubernetes.namespace")
        return " ".join(f"{namespace or 'default'}/{job['name']}".split())[:320]
    index = job.get("declared", {}).get("source_index", 0)
    return (f"{path}#{index + 1}" if index else path)[-320:]


def add_origins(apps: Any, schema_editor: Any) -> None:
    """A profile's origin is its last imported revision."""
    origins = apps.get_model("sizing", "Origin").objects
    for profile in apps.get_model("sizing", "Profile").objects.select_related("newest").iterator():
        imports = profile.revisions.filter(note__startswith="Imported from ")
        if imported := imports.exclude(source_text=None).order_by("number").last():
            job = json.loads(imported.job_json)
            origins.create(
                profile=profile,
                key=_key(job, imported.source_path),
                job_json=imported.job_json,
                source_text_id=imported.source_text_id,
                source_path=imported.source_path,
                read_options_json=imported.read_options_json,
            )
            profile.is_edited = json.loads(profile.newest.job_json) != job
            profile.save(update_fields=["is_edited"])


def tie_shifts_to_schedules(apps: Any, schema_editor: Any) -> None:
    for plan in apps.get_model("sizing", "Plan").objects.iterator():
        shifted = plan.items.exclude(shift_minutes=0).values_list("profile", "profile__schedule")
        if shifted:
            plan.settings["shifted_from"] = {str(pk): schedule for pk, schedule in shifted}
            plan.save(update_fields=["settings"])


def judge_again(apps: Any, schema_editor: Any) -> None:
    """The lists' verdicts and counts of findings were worked out by earlier rules."""
    apps.get_model("sizing", "Profile").objects.update(judged_at=None)


class Migration(migrations.Migration):
    dependencies = [("sizing", "0002_origins")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (add_origins, tie_shifts_to_schedules, judge_again)
    ]
