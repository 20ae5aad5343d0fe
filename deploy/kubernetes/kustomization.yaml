# Needs three secrets: preheat-bucket (the AWS_* variables), preheat-tokens (tokens.toml) and
# preheat-reader (token and trusted-keys). Name your images below, and your bucket in server.toml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server.yaml
  - app.yaml
configMapGenerator:
  - name: preheat
    files: [server.toml]
images:
  - name: preheat
    newName: preheat
  - name: app
    newName: app
