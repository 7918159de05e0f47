apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "sparkgauge.name" . }}-migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  template:
    {{- include "sparkgauge.pod" (dict "top" . "component" "migrate" "args" (list "manage" "migrate")) | nindent 4 }}
