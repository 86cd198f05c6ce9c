# Polls the registries. One replica holds the lease and keeps time; the other takes over when it stops.
# components/pod adds the image, config, probes and security settings.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: provider-watch-scheduler
  labels: &labels
    app.kubernetes.io/name: provider-watch
    app.kubernetes.io/component: scheduler
spec:
  replicas: 2
  selector: { matchLabels: *labels }
  template:
    metadata: { labels: *labels }
    spec:
      containers:
        - name: provider-watch
          args: [run, --role, scheduler]
          resources:
            requests: { cpu: 50m, memory: 192Mi }
            limits: { memory: 768Mi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: provider-watch-scheduler
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: provider-watch
      app.kubernetes.io/component: scheduler
