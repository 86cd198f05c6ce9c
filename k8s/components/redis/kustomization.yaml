# One Redis pod. Needs REDIS_PASSWORD in the Secret.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - redis.yaml
patches:
  - target: { kind: Deployment, labelSelector: app.kubernetes.io/name=provider-watch }
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: every-role
      spec:
        template:
          spec:
            containers:
              - name: provider-watch
                env:
                  - name: REDIS_PASSWORD
                    valueFrom:
                      secretKeyRef: { name: provider-watch, key: REDIS_PASSWORD }
                  - name: REDIS_URL
                    value: redis://:$(REDIS_PASSWORD)@provider-watch-redis:6379
