# The state Failed means that some nodes are unhealthy, and it repairs them.
- group: redis.redis.opstreelabs.in
  kind: RedisCluster
  source: OT-CONTAINER-KIT/redis-operator internal/controller/rediscluster/rediscluster_controller.go
  paused-when: metadata.annotations['rediscluster.opstreelabs.in/skip-reconcile'] == 'true'
  ready-when:
    - status.state == 'Ready'
    - "!has(status.readyLeaderReplicas) || status.readyLeaderReplicas == spec.?redisLeader.?replicas.orValue(spec.clusterSize)"
    - "!has(status.readyFollowerReplicas) || status.readyFollowerReplicas == spec.?redisFollower.?replicas.orValue(spec.clusterSize)"
  message: "status.state == 'Ready' ? '' : status.reason"

- group: redis.redis.opstreelabs.in
  kind: RedisReplication
  source: OT-CONTAINER-KIT/redis-operator internal/controller/redisreplication/redisreplication_controller.go
  paused-when: metadata.annotations['redisreplication.opstreelabs.in/skip-reconcile'] == 'true'
  # Older releases write no status. A master may be named only once it has a replica.
  may-not-report: true
  ready-when: status.masterNode != '' || spec.clusterSize <= 1
  also:
    resource: apps/v1/statefulsets
    name: metadata.name

# These two have an empty status, so the StatefulSet decides.
- group: redis.redis.opstreelabs.in
  kind: Redis
  source: OT-CONTAINER-KIT/redis-operator internal/k8sutils/redis-standalone.go
  paused-when: metadata.annotations['redis.opstreelabs.in/skip-reconcile'] == 'true'
  may-not-report: true
  also:
    resource: apps/v1/statefulsets
    name: metadata.name

- group: redis.redis.opstreelabs.in
  kind: RedisSentinel
  source: OT-CONTAINER-KIT/redis-operator internal/k8sutils/redis-sentinel.go
  paused-when: metadata.annotations['redissentinel.opstreelabs.in/skip-reconcile'] == 'true'
  may-not-report: true
  also:
    resource: apps/v1/statefulsets
    name: metadata.name + '-sentinel'
    if-present: true
