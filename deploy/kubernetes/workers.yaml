# Needs the server, and the secret unoref-worker. See docs/deploying.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: workers
  namespace: unoref
spec:
  replicas: 2
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: unoref
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      hostUsers: false # Kubernetes asks this of a pod with an unmasked /proc.
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: worker
          image: unoref
          args: [worker, "--server=server:8107", --data=/var/lib/unoref]
          env:
            - name: UNOREF_TOKEN
              valueFrom:
                secretKeyRef: {name: unoref-worker, key: token}
          # No limit on the processor: a throttled bot would lose on time.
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
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
