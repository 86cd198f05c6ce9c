# One pod and one volume, on SQLite and the in-process queue.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: provider-watch
resources:
  - ../../base
  - deployment.yaml
  - volume.yaml
components:
  - ../../components/pod
  # Optional; see docs/deploy.md.
  # - ../../components/ingress
  # - ../../components/monitoring
images:
  - name: provider-watch
    newName: provider-watch # where you pushed it
    newTag: 0.1.0
