apiVersion: v1
kind: Service
metadata:
  name: provider-watch-metrics
  labels: &labels
    app.kubernetes.io/name: provider-watch
spec:
  clusterIP: None
  # A pod that has lost its database is unready, and its metrics say why.
  publishNotReadyAddresses: true
  selector: *labels
  ports:
    - { name: metrics, port: 8080, targetPort: http }
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: provider-watch
spec:
  # Makes it job="provider-watch", which the rules rely on.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: { app.kubernetes.io/name: provider-watch }
  endpoints:
    - { port: metrics, interval: 60s }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: provider-watch-metrics
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: provider-watch }
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring } # where Prometheus runs
      ports: [{ port: 8080 }]
