# Serves the pages, the slash command and unsubscribe links.
# components/pod adds the image, config, probes and security settings.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: provider-watch-web
  labels: &labels
    app.kubernetes.io/name: provider-watch
    app.kubernetes.io/component: web
spec:
  replicas: 2
  selector: { matchLabels: *labels }
  template:
    metadata: { labels: *labels }
    spec:
      containers:
        - name: provider-watch
          args: [run, --role, web]
          resources:
            requests: { cpu: 50m, memory: 192Mi }
            limits: { memory: 768Mi }
          # Keeps answering until the Service has stopped sending requests here.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: provider-watch-web
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: provider-watch
      app.kubernetes.io/component: web
