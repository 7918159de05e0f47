"""A job without the marks of the file that it came from, ready to be written afresh."""

from msgspec.structs import replace

from sizing.base.values import Json, quoted
from sizing.core.job import KUEUE, ROLES, YUNIKORN, Declared, Job, Operator, language_of_file
from sizing.core.job.names import as_label, is_label, is_namespace
from sizing.core.job.placeholders import PLACEHOLDER
from sizing.core.spark import keys
from sizing.core.spark.allocation import local_threads
from sizing.core.spark.versions import NEWEST
from sizing.formats.apache import VERSION_PLACEHOLDER
from sizing.formats.editing import cannot_export
from sizing.formats.kubeflow.connect import have_images
from sizing.formats.pod_templates import completed
from sizing.formats.stackable.pods import MAIN_NAME as STACKABLE_MAIN_NAME
from sizing.formats.stackable.volumes import secret_volumes

_MAIN_FILES = {"jvm": "local:///app.jar", "python": "local:///app.py", "r": "local:///app.R"}
_MASTER = "k8s://https://kubernetes.default.svc"


def for_operator(job: Job, operator: Operator | None) -> Job:
    """`operator` is None for plain spark-submit."""
    old, is_same = job.declared, operator == job.operator
    declared = Declared(
        schedule=old.schedule,
        app_type=old.app_type if operator == "kubeflow" else None,
        # The operator arranges its other schedulers; for YuniKorn we write exact groups ourselves.
        operator_gang=old.operator_gang and is_same and job.scheduler.name != YUNIKORN,
        container_causes=old.container_causes if is_same else {},
    )
    conf, parts = dict(job.conf), dict[str, object]()
    if old.operator_gang:  # The operator's own scheduler overrides this one.
        conf.pop(keys.SCHEDULER_NAME, None)
    for role in ROLES:
        of, wish = keys.KEYS[role], job.role(role)
        if wish.template is not None:
            conf.pop(of.template_file, None)
            conf.pop(of.template_container, None)
            parts[role] = replace(wish, template=_template(wish.template, role, operator, job))
    if operator and (master := conf.pop(keys.MASTER, None)) and local_threads(job.conf, 1):
        conf.setdefault(keys.DRIVER_MASTER, master)
    if operator != "apache":
        version = job.spark_version or NEWEST.name
        conf = {key: value.replace(VERSION_PLACEHOLDER, version) for key, value in conf.items()}
        if image := job.app.image:
            parts["app"] = replace(job.app, image=image.replace(VERSION_PLACEHOLDER, version))
    return replace(
        job,
        operator=operator,
        conf=conf,
        declared=declared,
        submit=job.submit if operator == "stackable" else None,
        server=job.server if operator == "kubeflow" else None,
        **parts,
    )


def _template(template: Json, role: str, operator: Operator | None, job: Job) -> Json:
    if operator == job.operator == "stackable" and job.declared.container_causes:
        return template  # The operator supplies the images of its own containers.
    # Only Stackable's operator mounts these.
    secrets = secret_volumes(job.declared.container_causes)
    volumes = [each for each in template.get("volumes") or () if each not in secrets]
    template = template | {"volumes": volumes or None}
    name = STACKABLE_MAIN_NAME if operator == "stackable" else f"spark-kubernetes-{role}"
    return completed(template, name)


def with_placeholders(job: Job) -> tuple[Job, list[str]]:
    """What a format needs and the job lacks, and the names of what was made up."""
    app, conf, made_up = job.app, job.conf, []
    version = job.spark_version or NEWEST.name
    if job.operator and not job.name:
        job, made_up = replace(job, name="spark-job"), ["the name"]
    has_image = any(key.endswith(".container.image") for key in conf)
    if job.server:
        has_image = have_images([job.server.template, job.executor.template])
    if not (app.image or has_image) and job.operator != "stackable":
        app = replace(app, image=f"spark:{version}")
        made_up.append("the image")
    needs_file = not job.server and not (
        job.operator == "apache" and app.main_class and job.language == "jvm"
    )
    if not app.main_file and needs_file:
        app = replace(app, main_file=_MAIN_FILES[job.language])
        made_up.append("the main file")
    if not job.operator and keys.MASTER not in conf:
        conf = conf | {keys.MASTER: _MASTER}
        made_up.append("the master's address")
    return replace(job, app=app, conf=conf, spark_version=version), made_up


def check_writable(job: Job) -> None:
    main_file = job.app.main_file or ""
    if main_file.startswith("-"):
        message = f"The main file {quoted(main_file)} would be read as an option."
        raise cannot_export(message, "Give its whole path.", "app.main_file")
    if language_of_file(main_file) not in (None, job.language) and job.operator != "apache":
        message = (
            f"Spark goes by the main file's ending, and {quoted(main_file)} is not {job.language}."
        )
        raise cannot_export(message, "Correct the language or the main file.", "language")
    if not job.operator:
        return
    if job.scheduler.name == KUEUE and job.operator == "kubeflow" and not job.scheduler.queue:
        raise cannot_export("Kueue needs a queue.", "Set scheduler.queue.", "scheduler.queue")
    for field, name, is_valid in (
        ("name", job.name, is_label),
        ("namespace", job.namespace, is_namespace),
    ):
        if name and not is_valid(name) and not PLACEHOLDER.search(name):
            suggestion = as_label(name) if is_valid(as_label(name)) else "nightly-etl"
            message = f"Kubernetes refuses the {field} {quoted(name)}."
            fix = f"Use lower-case letters, digits and hyphens, such as {suggestion}."
            raise cannot_export(message, fix, field)
