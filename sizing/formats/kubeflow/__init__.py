"""The Kubeflow operator's SparkApplication, ScheduledSparkApplication and SparkConnect."""

GROUP = "sparkoperator.k8s.io"
FORMAT = "kubeflow"
