apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cache
  annotations:
    kubeawait.io/wave: "-1"
spec:
  serviceName: cache
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      containers:
        - name: cache
          image: {{ .Values.cache }}
          readinessProbe:
            tcpSocket: {port: 6379}
