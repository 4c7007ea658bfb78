apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml

# Build the Dockerfile, push the image where the cluster can pull it, and name it here.
images:
  - name: leadshot
    newName: registry.example.com/leadshot
    newTag: 0.1.0
