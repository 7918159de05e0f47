# Say which pods you want, and get the sparkConf for them.
name: wanted-pods
language: python
driver: {pod_memory: 2Gi, cpu_request: "1", cpu_limit: "2"}
executor: {pod_memory: 8Gi, cpu_request: "4", cpu_limit: "6", instances: 5}
