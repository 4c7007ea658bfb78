# Has Envoy Gateway balance call by call, and keep each named world on one pod.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: BackendTrafficPolicy
metadata:
  name: leadshot
spec:
  # Your route to the Service. An HTTPRoute carries both gRPC and JSON.
  targetRefs:
    - group: gateway.networking.k8s.io
      kind: HTTPRoute
      name: leadshot
  loadBalancer:
    type: ConsistentHash
    consistentHash:
      type: Headers
      headers:
        - name: leadshot-world
  timeout:
    http:
      # None. The default, 15 seconds, would end streams.
      requestTimeout: 0s
      # Lets a paused game keep its stream, which by default would end in 5 minutes.
      streamIdleTimeout: 1h
  # A stream counts for as long as it is open, and the default is 1024 for all the pods together.
  # This is what the autoscaler's 20 pods take, so that they decide what to shed.
  circuitBreaker:
    maxParallelRequests: 220000
