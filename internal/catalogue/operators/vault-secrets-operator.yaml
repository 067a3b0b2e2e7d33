# Before 1.0 these have no conditions, and lastGeneration alone tells of a sync.
- group: secrets.hashicorp.com
  kind: [VaultStaticSecret, VaultDynamicSecret, HCPVaultSecretsApp]
  source:
    - hashicorp/vault-secrets-operator controllers/vaultstaticsecret_controller.go
    - hashicorp/vault-secrets-operator controllers/vaultdynamicsecret_controller.go
    - hashicorp/vault-secrets-operator controllers/hcpvaultsecretsapp_controller.go
  no-pods: true
  current-when: status.lastGeneration == metadata.generation
  ready-when: conditions.Healthy.status != 'False'
  message: "conditions.SecretSynced.status == 'False' ? conditions.SecretSynced.message : ''"

- group: secrets.hashicorp.com
  kind: VaultPKISecret
  source: hashicorp/vault-secrets-operator controllers/vaultpkisecret_controller.go
  no-pods: true
  current-when: status.lastGeneration == metadata.generation
  ready-when:
    - status.valid == true
    - status.?error.orValue('') == ''
  message: ["conditions.SecretSynced.status == 'False' ? conditions.SecretSynced.message : ''", status.error]

# An HCPAuth can be valid and have an error.
- group: secrets.hashicorp.com
  kind: [VaultAuth, VaultConnection, HCPAuth]
  source:
    - hashicorp/vault-secrets-operator controllers/vaultauth_controller.go
    - hashicorp/vault-secrets-operator controllers/vaultconnection_controller.go
    - hashicorp/vault-secrets-operator controllers/hcpauth_controller.go
  no-pods: true
  ready-when:
    - status.valid == true
    - status.?error.orValue('') == ''
  message: status.error

- group: secrets.hashicorp.com
  kind: SecretTransformation
  source: hashicorp/vault-secrets-operator controllers/secrettransformation_controller.go
  no-pods: true
  ready-when: status.valid == true
  fail-when: status.valid == false
  message: status.error

- group: secrets.hashicorp.com
  kind: [VaultAuthGlobal, CSISecrets]
  source:
    - hashicorp/vault-secrets-operator controllers/vaultauthglobal_controller.go
    - hashicorp/vault-secrets-operator controllers/csisecrets_controller.go
  never-reports: true
