# Holds contest.toml and the agents' folders, and then the shards and the merged run.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: contest
  namespace: unoref
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 10Gi}
