# One PostgreSQL pod with a volume and no failover. Needs POSTGRES_PASSWORD in the Secret.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - postgres.yaml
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
                  - name: POSTGRES_PASSWORD
                    valueFrom:
                      secretKeyRef: { name: provider-watch, key: POSTGRES_PASSWORD }
                  - name: DATABASE_URL
                    value: postgres://watch:$(POSTGRES_PASSWORD)@provider-watch-postgres:5432/watch
