"""One job, as a chart and as two overlays of a base."""

JOB = """\
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: orders
spec:
  type: Scala
  mode: cluster
  image: spark:4.0.0
  sparkVersion: 4.0.0
  mainClass: a.B
  mainApplicationFile: local:///a.jar
  driver:
    memory: 2g
  executor:
    cores: 2
    instances: 2
    memory: 4g
"""


def patch(executor):
    return f"{JOB.partition('  type')[0]}  executor:\n    {executor}\n"


OVERLAYS = {
    "base/job.yaml": JOB,
    "base/kustomization.yaml": "resources: [job.yaml]\n",
    "overlays/big/kustomization.yaml": """\
resources: [../../base]
patches:
- target: {kind: SparkApplication, name: orders}
  patch: |
    - {op: replace, path: /spec/executor/memory, value: 60g}
    - {op: add, path: /spec/executor/instances, value: 100}
""",
    "overlays/prod/kustomization.yaml": "resources: [../../base]\npatches:\n- path: size.yaml\n",
    "overlays/prod/size.yaml": patch("instances: 40"),
}

_TEMPLATE = (
    JOB.replace("orders", "{{ .Release.Name }}")
    .replace("instances: 2", "instances: {{ .Values.executor.instances }}")
    .replace("4g", "{{ .Values.executor.heap | quote }}")
)
CHART = {
    "chart/Chart.yaml": "apiVersion: v2\nname: orders\nversion: 1.0.0\n",
    "chart/templates/job.yaml": _TEMPLATE
    + "  sparkConf: {{- toYaml .Values.sparkConf | nindent 4 }}\n",
    "chart/values.yaml": "executor:\n  instances: 2\n  heap: 4g\nsparkConf:\n  spark.x: z\n",
}
PROD_RELEASE = {
    "envs/prod.yaml": "executor:\n  instances: 30\n",
    "sparkgauge.toml": """\
[[render.charts]]
path = "chart"
values = ["envs/prod.yaml"]
name = "nightly"
namespace = "prod"
""",
}
