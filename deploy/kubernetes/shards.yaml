# Plays contest.toml in shards, with no server and no sandbox. See docs/deploying.md.
apiVersion: batch/v1
kind: Job
metadata:
  name: shards
  namespace: unoref
spec:
  completionMode: Indexed
  completions: 4 # The same as SHARDS.
  parallelism: 4
  # A shard must have one writer, so a replacement waits until the old pod is gone.
  podReplacementPolicy: Failed
  # The pauses between these tries outlast the lock that NFS keeps for a lost node.
  backoffLimitPerIndex: 6
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: shard
          image: unoref
          workingDir: /contest
          # A pod that replaces a lost one goes on from its log.
          command:
            - sh
            - -c
            - |
              out=shards/$JOB_COMPLETION_INDEX
              if [ -e "$out/run.unolog" ]; then exec unoref resume "$out"; fi
              exec unoref run contest.toml --shard "$JOB_COMPLETION_INDEX/$SHARDS" --out "$out"
          env:
            - {name: SHARDS, value: "4"}
            - {name: HOME, value: /tmp} # For compilers' caches.
          resources:
            requests: {cpu: 2, memory: 4Gi}
            limits: {memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: contest, mountPath: /contest}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: contest, persistentVolumeClaim: {claimName: contest}}
        - {name: tmp, emptyDir: {}}
