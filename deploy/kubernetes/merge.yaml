# Joins the finished shards into the run folder `whole`, and prints the standings.
apiVersion: batch/v1
kind: Job
metadata:
  name: merge
  namespace: unoref
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: merge
          image: unoref
          workingDir: /contest
          command: [sh, -c, exec unoref merge shards/* --out whole]
          resources:
            requests: {cpu: 1, memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: contest, mountPath: /contest}
      volumes:
        - {name: contest, persistentVolumeClaim: {claimName: contest}}
