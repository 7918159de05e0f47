driver:
  resources:
    cpu: {min: "1", max: "2"}
    memory: {limit: 2Gi}
executor:
  instances: 5
  resources:
    cpu: {min: "4", max: "6"}
    memory: {limit: 12Gi}
