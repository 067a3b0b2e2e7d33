# With OpenTofu, write tofu for terraform. The ID of a cluster-scoped object has no namespace.
terraform import kubeawait_object.web 'apiVersion=apps/v1,kind=Deployment,namespace=shop,name=web'
