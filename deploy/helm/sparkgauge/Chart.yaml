apiVersion: v2
name: sparkgauge
description: Exact pod sizes and quota checks for Apache Spark on Kubernetes
type: application
version: 1.0.0
appVersion: 1.0.0
