apiVersion: v1
kind: Service
metadata:
  name: {{ include "sparkgauge.name" . }}
spec:
  selector:
    {{- include "sparkgauge.selector" (dict "top" . "component" "web") | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
{{- if .Values.ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "sparkgauge.name" . }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- if .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ include "sparkgauge.host" . | quote }}]
      secretName: {{ .Values.ingress.tlsSecret | quote }}
  {{- end }}
  rules:
    - host: {{ include "sparkgauge.host" . | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "sparkgauge.name" . }}
                port: {name: http}
{{- end }}
