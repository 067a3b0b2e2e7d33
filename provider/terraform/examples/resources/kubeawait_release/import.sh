# The namespace and the name of a release that the kubeawait command made.
terraform import kubeawait_release.web shop/web
