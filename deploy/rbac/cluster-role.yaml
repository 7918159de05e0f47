# All that sparkgauge needs for quotas in every namespace, and for placement on nodes.
# Pods are listed for their sizes only, but the right to list them also shows their environment.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: sparkgauge
rules:
  - apiGroups: [""]
    resources: [resourcequotas, limitranges, namespaces, nodes, pods]
    verbs: [list]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [list]
