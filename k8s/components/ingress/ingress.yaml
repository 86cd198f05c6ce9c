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
