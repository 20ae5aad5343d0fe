# An application whose first start is a warm one. Its image has Node, the checkout and `preheat`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  selector:
    matchLabels: { app: app }
  template:
    metadata:
      labels: { app: app }
    spec:
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
      initContainers:
        - name: warm
          image: app
          workingDir: /app
          # fsGroup makes a store that the volume has kept group-writable, and Preheat refuses that.
          # A cache that is down should not hold up a pod. To have it do so, leave out `|| true`.
          command:
            - sh
            - -c
            - |
              if [ -d "$PREHEAT_DIR/v1" ]; then chmod -R go-w "$PREHEAT_DIR/v1"; fi
              preheat warm production --require-hit-rate 95% || true
          env:
            - { name: PREHEAT_DIR, value: /cache }
            - { name: PREHEAT_NAMESPACE, value: main }
            - name: PREHEAT_TRUSTED_KEYS
              valueFrom:
                secretKeyRef: { name: preheat-reader, key: trusted-keys }
            - { name: PREHEAT_SERVER, value: "http://preheat:7878" }
            - name: PREHEAT_TOKEN
              valueFrom:
                secretKeyRef: { name: preheat-reader, key: token }
          volumeMounts:
            - { name: cache, mountPath: /cache }
      containers:
        - name: app
          image: app
          workingDir: /app
          command: [preheat, node, dist/server.js]
          # New connections keep coming until the Service has dropped this pod.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          env:
            - { name: PREHEAT_DIR, value: /cache }
            - { name: PREHEAT_NAMESPACE, value: main }
            - name: PREHEAT_TRUSTED_KEYS
              valueFrom:
                secretKeyRef: { name: preheat-reader, key: trusted-keys }
          volumeMounts:
            - { name: cache, mountPath: /cache }
      volumes:
        - { name: cache, emptyDir: {} }
