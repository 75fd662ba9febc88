# Needs a PostgreSQL, and the secret unoref-server. See docs/deploying.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
  namespace: unoref
spec:
  replicas: 2
  # A new server is ready before an old one stops. Version 0.1 cannot share its
  # database, so scale that to no replicas before you apply this.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: unoref
      app.kubernetes.io/component: server
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      hostUsers: false # Kubernetes asks this of a pod with an unmasked /proc.
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: server
          image: unoref
          args:
            - serve
            - --data=/var/lib/unoref
            - --database=$(DATABASE_URL)
            - --listen=0.0.0.0:8107
            - --http=0.0.0.0:8108
            - --ladder
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: {name: unoref-server, key: database-url}
            - name: PGPASSWORD # Apart from the URL, which shows in `ps`.
              valueFrom:
                secretKeyRef: {name: unoref-server, key: database-password}
          ports:
            - {name: grpc, containerPort: 8107}
            - {name: http, containerPort: 8108}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          # Five minutes, to outlast a migration or a restart of the database.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 30
            timeoutSeconds: 10
            failureThreshold: 10
          resources:
            requests: {cpu: 2, memory: 4Gi}
            limits: {memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            # The bots' sandbox makes namespaces, and mounts /proc in them.
            appArmorProfile: {type: Unconfined}
            seccompProfile: {type: Unconfined}
            procMount: Unmasked
          volumeMounts:
            - {name: data, mountPath: /var/lib/unoref}
            - {name: token, mountPath: /var/lib/unoref/admin.token, subPath: admin.token}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: data, emptyDir: {}} # Only built agents, which can be built again.
        - {name: tmp, emptyDir: {}}
        - name: token
          secret:
            secretName: unoref-server
            items: [{key: admin.token, path: admin.token}]
---
apiVersion: v1
kind: Service
metadata:
  name: server
  namespace: unoref
spec:
  selector:
    app.kubernetes.io/name: unoref
    app.kubernetes.io/component: server
  ports:
    - {name: grpc, port: 8107, targetPort: grpc, appProtocol: kubernetes.io/h2c}
    - {name: http, port: 8108, targetPort: http}
