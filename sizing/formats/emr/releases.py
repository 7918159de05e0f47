"""The Spark of each EMR release, from "Spark release history" in the EMR Release Guide."""

from sizing.base.patterns import deferred

_LABEL = deferred(r"emr-(?:spark-)?([0-9]{1,2})\.([0-9]{1,2})")
# Each holds until the next.
_SPARK_SINCE = {
    (5, 0): "2.4",
    (6, 1): "3.0",
    (6, 3): "3.1",
    (6, 6): "3.2",
    (6, 8): "3.3",
    (6, 12): "3.4",
    (7, 0): "3.5",
    (8, 0): "4.0",
}
# That of every 7.x release.
USUAL_VERSION = "3.5"


def spark_version_of(label: str) -> str | None:
    if not (match := _LABEL.match(label)):
        return None
    release = int(match[1]), int(match[2])
    return next((v for since, v in reversed(_SPARK_SINCE.items()) if since <= release), None)
