apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: provider-watch
spec:
  tls:
    - hosts: [&host watch.example.com]
      secretName: provider-watch-tls
  rules:
    - host: *host
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: provider-watch, port: { name: http } }
          # Metrics name the watched packages and need no password. An Ingress cannot refuse a path, only misdirect it.
          - path: /metrics
            pathType: Prefix
            backend:
              service: { name: provider-watch-nowhere, port: { name: http } }
---
apiVersion: v1
kind: Service
metadata:
  name: provider-watch-nowhere
spec:
  ports:
    - { name: http, port: 80 }
---
# From anywhere, because ingress controllers differ in where they connect from. Narrow it to yours with `from`.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: provider-watch-ingress
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: provider-watch
      app.kubernetes.io/component: web
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 8080 }]
