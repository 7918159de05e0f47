{{- $commands := dict
  "web" (list "web" "--host" "0.0.0.0" "--workers" (toString .Values.web.workers))
  "worker" (list "worker")
  "beat" (list "beat") }}
{{- range $component, $args := $commands }}
{{- $part := dict "top" $ "component" $component "args" $args }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "sparkgauge.name" $ }}-{{ $component }}
  labels:
    {{- include "sparkgauge.selector" $part | nindent 4 }}
spec:
  replicas: {{ dig "replicas" 1 (index $.Values $component) }}
  selector:
    matchLabels:
      {{- include "sparkgauge.selector" $part | nindent 6 }}
  template:
    {{- include "sparkgauge.pod" $part | nindent 4 }}
{{- end }}
