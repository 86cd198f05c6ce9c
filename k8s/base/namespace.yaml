apiVersion: v1
kind: Namespace
metadata:
  name: provider-watch
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
