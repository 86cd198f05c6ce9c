apiVersion: v1
kind: Service
metadata:
  name: provider-watch
spec:
  selector:
    app.kubernetes.io/name: provider-watch
    app.kubernetes.io/component: web
  ports:
    - { name: http, port: 80, targetPort: http }
