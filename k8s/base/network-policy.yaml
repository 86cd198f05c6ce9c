# Nothing may connect until a component allows it; probes and `kubectl port-forward` are not affected.
# Outgoing traffic is left open, because the registries and Slack have no fixed addresses.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: provider-watch
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: provider-watch }
  policyTypes: [Ingress]
