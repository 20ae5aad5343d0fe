apiVersion: apps/v1
kind: Deployment
metadata:
  name: preheat
spec:
  replicas: 2
  selector:
    matchLabels: { app: preheat }
  template:
    metadata:
      labels: { app: preheat }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7879"
    spec:
      automountServiceAccountToken: false
      # A service named preheat would otherwise set PREHEAT_* variables of its own.
      enableServiceLinks: false
      # Covers preStop, and then the 20 seconds for which calls may go on.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: server
          image: preheat
          args: [serve, --config, /config/server.toml]
          envFrom:
            - secretRef: { name: preheat-bucket }
          ports:
            - { name: grpc, containerPort: 7878 }
            - { name: monitoring, containerPort: 7879 }
          # A start first reads the size of every file.
          startupProbe:
            httpGet: { path: /healthz, port: monitoring }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /healthz, port: monitoring }
            periodSeconds: 5
          livenessProbe:
            grpc: { port: 7878 }
            timeoutSeconds: 5
          # New connections keep coming until the Service has dropped this pod.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /config }
            - { name: tokens, mountPath: /tokens }
            - { name: data, mountPath: /data }
      volumes:
        - { name: config, configMap: { name: preheat } }
        - { name: tokens, secret: { secretName: preheat-tokens } }
        - { name: data, emptyDir: { sizeLimit: 10Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: preheat
spec:
  selector: { app: preheat }
  ports:
    - { name: grpc, port: 7878, appProtocol: kubernetes.io/h2c }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: preheat
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: preheat }
