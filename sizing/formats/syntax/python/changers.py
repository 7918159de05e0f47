"""Telling code that is not followed, and may change what it is given, from code that only reads."""

import builtins
import sys

from sizing.base.patterns import deferred
from sizing.formats.syntax.python.values import Call

# These take a job's settings as they are, and define no constant for it.
_LIBRARIES = frozenset(
    {
        *sys.stdlib_module_names,
        *(name for name in vars(builtins) if name not in ("setattr", "delattr")),
        *("airflow", "pyspark", "flyte", "flytekit", "flytekitplugins", "delta", "findspark"),
        *("boto3", "botocore", "kubernetes", "requests", "httpx", "yaml", "ruamel", "jinja2"),
        *("pandas", "numpy", "matplotlib", "pylab", "sklearn", "mlflow", "sedona", "IPython"),
        *("loguru", "structlog", "rich"),
    }
)
# Whichever module they come from, these say by their names that they only read or pass on.
_READER = deferred(
    r"(?i)_*+(?:p?print|log|debug|info|warn|warning|error|exception|critical|show|display|dumps?"
    r"|safe_dump|write|format|render|validate|assert|is|has|append|put|post|xcom_push"
    r"|start_job_run|create_namespaced)(?:_\w*+)?|dag|task|spark"
)
_TAKER = deferred(r"(?:Operator|Sensor)\b")


def is_library(path: str) -> bool:
    return path.partition(".")[0] in _LIBRARIES


def may_change_arguments(call: Call) -> bool:
    return not (_READER.fullmatch(call.callee) or is_library(call.path) or _TAKER.search(call.path))


def may_rebind_names(call: Call) -> bool:
    return call.path in ("exec", "execfile", "globals.update", "locals.update")
