# The database and the archive cache. SQLite needs block storage, not NFS.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: provider-watch
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 10Gi }
