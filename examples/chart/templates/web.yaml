apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  CACHE_HOST: cache
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: {{ .Values.web }}
          envFrom:
            - configMapRef: {name: web}
          readinessProbe:
            httpGet: {path: /, port: 8080}
