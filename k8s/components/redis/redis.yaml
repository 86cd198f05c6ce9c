# Nothing is saved: the queue holds only ids, and is refilled from PostgreSQL.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: provider-watch-redis
  labels: &labels
    app.kubernetes.io/name: provider-watch-redis
spec:
  # Two at once would be two separate queues.
  strategy: { type: Recreate }
  selector: { matchLabels: *labels }
  template:
    metadata: { labels: *labels }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: redis
          image: redis:8
          command: [redis-server]
          args: [--save, "", --maxmemory, 128mb, --maxmemory-policy, noeviction, --requirepass, $(REDIS_PASSWORD)]
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: provider-watch, key: REDIS_PASSWORD }
          ports:
            - { name: redis, containerPort: 6379 }
          readinessProbe:
            tcpSocket: { port: redis }
            periodSeconds: 5
          resources:
            requests: { cpu: 25m, memory: 32Mi }
            limits: { memory: 256Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: provider-watch-redis
spec:
  selector: { app.kubernetes.io/name: provider-watch-redis }
  ports:
    - { name: redis, port: 6379, targetPort: redis }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: provider-watch-redis
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: provider-watch-redis }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: provider-watch }
      ports: [{ port: 6379 }]
