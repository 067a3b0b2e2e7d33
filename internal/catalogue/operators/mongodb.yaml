- group: mongodbcommunity.mongodb.com
  kind: MongoDBCommunity
  source:
    - mongodb/mongodb-kubernetes-operator controllers/replica_set_controller.go
    - mongodb/mongodb-kubernetes-operator controllers/mongodb_status_options.go
  ready-when:
    - status.phase == 'Running'
    - "!has(status.currentMongoDBMembers) || status.currentMongoDBMembers == spec.?members.orValue(0)"
    - "!has(status.version) || status.version == spec.version"
  # The phase is Failed after any error, such as a missing Secret, and it retries at once.
  fail-when: status.phase == 'Failed' && status.message.startsWith('error validating new Spec')
  stuck-when: status.phase == 'Failed'
  stuck-for: 2m
  message: status.message
