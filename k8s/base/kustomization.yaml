apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - service.yaml
  - network-policy.yaml
# The name gets a hash of the content, so an edit is a rollout. A mistake then stops the rollout at once, where a
# file changed in place would be passed over by running pods and stop them all at their next restart.
configMapGenerator:
  - name: provider-watch
    files: [provider-watch.yaml]
