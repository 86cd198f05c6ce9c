# Publishes the pages, the slash command and unsubscribe links. Set the host in ingress.yaml, and as web.publicUrl.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ingress.yaml
