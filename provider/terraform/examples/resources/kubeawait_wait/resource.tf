# Something else writes this Service. The apply ends when its load balancer has an address.
resource "kubeawait_wait" "gateway" {
  api_version = "v1"
  kind        = "Service"
  namespace   = "ingress"
  name        = "gateway"
}

output "address" {
  value = kubeawait_wait.gateway.object.status.loadBalancer.ingress[0].hostname
}

# A condition of your choice, awaited again whenever the version changes.
resource "kubeawait_wait" "database" {
  api_version = "example.com/v1"
  kind        = "Database"
  namespace   = "shop"
  name        = "orders"
  wait_for    = "condition=Synced"
  triggers    = var.database_version

  timeouts {
    create = "20m"
    update = "20m"
  }
}

variable "database_version" {
  type = string
}

# All that Helm has deployed.
resource "kubeawait_wait" "chart" {
  namespace    = "shop"
  helm_release = "web"
}

# Every Deployment with a label.
resource "kubeawait_wait" "workers" {
  api_version = "apps/v1"
  kind        = "Deployment"
  namespace   = "shop"
  selector    = "tier=worker"
}
