apiVersion: apps/v1
kind: Deployment
metadata:
  name: leadshot
spec:
  # The autoscaler sets the number of replicas.
  selector:
    matchLabels:
      app.kubernetes.io/name: leadshot
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: leadshot
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      # Service links would add variables with the server's own prefix.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: leadshot
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: leadshot
      volumes:
        - name: secrets
          secret:
            secretName: leadshot
      containers:
        - name: leadshot
          image: leadshot
          ports:
            - name: grpc
              containerPort: 50051
            - name: admin
              containerPort: 9090
          env:
            # The CPU request, rounded up. The process cannot see it otherwise.
            - name: LEADSHOT_WORKERS
              valueFrom:
                resourceFieldRef:
                  resource: requests.cpu
                  divisor: "1"
            # Every pod in the cluster can reach this one.
            - name: LEADSHOT_TOKEN_FILE
              value: /secrets/tokens
            # Takes in a changed Secret with no restart, which would lose the worlds.
            - name: LEADSHOT_RELOAD_INTERVAL
              value: "10"
            - name: LEADSHOT_LOG_FORMAT
              value: json
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
          # No CPU limit: throttling would stall calls for longer than a frame. The memory is what the
          # server's limits allow with two workers, and 600 MiB for levels and models.
          resources:
            requests:
              cpu: "2"
              memory: 3Gi
            limits:
              memory: 3Gi
          # The admin port opens once the levels are loaded, and stays plain when gRPC has TLS.
          startupProbe:
            httpGet: {path: /livez, port: admin}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /livez, port: admin}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
