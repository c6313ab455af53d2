# Not run on a real Kubernetes cluster. The tests run its arguments as local processes.
#
# Needs an image with `pairmill` in it, and a ReadWriteMany volume that holds the corpus.
apiVersion: batch/v1
kind: Job
metadata:
  name: pairmill
spec:
  completionMode: Indexed # sets JOB_COMPLETION_INDEX, which is the rank
  completions: 3
  parallelism: 3
  backoffLimitPerIndex: 3 # a pod that starts again counts only what is missing
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: pairmill
          image: your-registry/pairmill
          command: [pairmill]
          args:
            - train
            - /data/corpus
            - --distributed
            - --world-size=3 # the same as completions
            - --threads=16
            - --checkpoint=/data/checkpoint
            - --output=/data/out
          resources:
            requests: { cpu: 16 }
            limits: { memory: 16Gi }
          volumeMounts:
            - { name: data, mountPath: /data }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: pairmill-data }
