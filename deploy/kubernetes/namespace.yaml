apiVersion: v1
kind: Namespace
metadata:
  name: unoref
  labels:
    # The stricter levels refuse the unconfined profiles that the sandbox needs.
    pod-security.kubernetes.io/enforce: privileged
