# All the objects in a folder's files. The apply ends when each is ready, and prunes those that the files no longer hold.
resource "kubeawait_release" "web" {
  name             = "web"
  namespace        = "shop"
  create_namespace = true
  manifests        = [for name in fileset(path.module, "k8s/*.yaml") : file("${path.module}/${name}")]

  timeouts {
    create = "15m"
    update = "15m"
  }
}

output "address" {
  value = kubeawait_release.web.addresses["Service/web"][0]
}
