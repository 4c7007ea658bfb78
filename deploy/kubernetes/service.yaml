apiVersion: v1
kind: Service
metadata:
  name: leadshot
spec:
  selector:
    app.kubernetes.io/name: leadshot
  # A world lives on one pod, so each caller's connections must all go to the same one.
  sessionAffinity: ClientIP
  sessionAffinityConfig:
    clientIP:
      # The longest allowed. It runs from a caller's last new connection, and not from its last call.
      timeoutSeconds: 86400
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: kubernetes.io/h2c
