apiVersion: sparkoperator.k8s.io/v1alpha1
kind: SparkConnect
metadata:
  name: notebooks
spec:
  sparkVersion: 4.0.1
  image: spark:4.0.1
  server:
    memory: 2g
    template:
      spec:
        containers:
          - name: spark-kubernetes-driver
            resources:
              limits: {cpu: "1", memory: 3Gi}
  executor:
    instances: 2
    cores: 2
    memory: 4g
