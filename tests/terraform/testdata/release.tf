variable "manifests" { type = list(string) }

provider "kubeawait" {
  namespace = var.namespace
  fail_fast = "1s"
}

resource "kubeawait_release" "app" {
  name      = "app"
  manifests = var.manifests
}

output "address" { value = try(kubeawait_release.app.addresses["Service/app"][0], "none") }
output "objects" { value = join(" ", [for key, o in kubeawait_release.app.objects : "${o.api_version},${o.kind},${o.name},${o.state}"]) }
