# Each role in its own Deployment, on PostgreSQL and Redis.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: provider-watch
resources:
  - ../../base
  - scheduler.yaml
  - worker.yaml
  - notifier.yaml
  - web.yaml
components:
  - ../../components/pod
  # To use a server of your own, remove its line and put DATABASE_URL or REDIS_URL in the Secret.
  - ../../components/postgres
  - ../../components/redis
  # Optional; see docs/deploy.md.
  # - ../../components/ingress
  # - ../../components/monitoring
images:
  - name: provider-watch
    newName: provider-watch # where you pushed it
    newTag: 0.1.0
