apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: leadshot
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: leadshot
  minReplicas: 2
  maxReplicas: 20
  # A pod that is removed takes its worlds with it, so only an hour of low load removes one.
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 3600
  # Half, so that one of two replicas can carry the other's load.
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 50
