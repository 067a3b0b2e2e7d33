# The apply ends when the rollout has finished, and fails if the pods keep crashing.
resource "kubeawait_object" "web" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "web", namespace = "shop" }
    spec = {
      replicas = 3
      selector = { matchLabels = { app = "web" } }
      template = {
        metadata = { labels = { app = "web" } }
        spec     = { containers = [{ name = "app", image = "nginx:1.27" }] }
      }
    }
  }

  timeouts {
    update = "5m"
  }
}

output "available_pods" {
  value = kubeawait_object.web.object.status.availableReplicas
}

# A Secret's values go into secret_data, which plans do not show.
resource "kubeawait_object" "database" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "database", namespace = "shop" }
  }
  secret_data = { password = var.password }
}

variable "password" {
  type      = string
  sensitive = true
}
