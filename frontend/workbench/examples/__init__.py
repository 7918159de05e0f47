"""The jobs that the workbench offers to start from. The first is its first page."""

from functools import cache
from importlib.resources import files

TITLES = {
    "pyspark.yaml": "PySpark on Kubeflow",
    "every-pool.yaml": "Every pool",
    "stackable.yaml": "Stackable",
    "spark-submit.sh": "spark-submit",
    "wanted-pods.yaml": "Wanted pods",
}


@cache
def text_of(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
