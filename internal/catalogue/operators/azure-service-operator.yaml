# Other projects use these groups too. This one's versions hold a date (v1api20200601, v20250601),
# but for database users and Entra objects.
- group: "*.azure.com"
  kind: "*"
  when: >-
    self.apiVersion.matches('/v(1api|1beta|1alpha1api)?20[0-9]{6}') ||
    self.apiVersion.matches('^(sql|dbformysql|dbforpostgresql|entra)[.]azure[.]com/')
  source:
    - Azure/azure-service-operator v2/internal/reconcilers/generic/generic_reconciler.go
    - Azure/azure-service-operator v2/internal/reconcilers/arm/errorclassification/ready_condition.go
    - Azure/azure-service-operator v2/pkg/genruntime/conditions/conditions.go
  no-pods: true
  ready-when: condition=Ready
  # What it retries has the severity Warning.
  fail-when: conditions.Ready.status == 'False' && conditions.Ready.severity == 'Error'
  message: conditions.Ready
