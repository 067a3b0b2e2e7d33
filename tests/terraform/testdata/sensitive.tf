variable "password" {
  type      = string
  sensitive = true
}

provider "kubeawait" {
  namespace  = var.namespace
  stable_for = "0s"
}

resource "kubeawait_object" "app" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "app", annotations = { token = var.password } }
    spec = {
      selector = { matchLabels = { app = "app" } }
      template = {
        metadata = { labels = { app = "app" } }
        spec     = { containers = [{ name = "app", image = var.image, env = [{ name = "A", value = var.password }] }] }
      }
    }
  }
}

resource "kubeawait_wait" "seen" {
  api_version = "apps/v1"
  kind        = "Deployment"
  name        = "app"
  triggers    = kubeawait_object.app.object.metadata.generation
}

output "name" {
  value = kubeawait_object.app.object.metadata.name
}

output "available" {
  value = kubeawait_wait.seen.object.status.availableReplicas
}

output "password" {
  value     = kubeawait_wait.seen.live.spec.template.spec.containers[0].env[0].value
  sensitive = true
}
