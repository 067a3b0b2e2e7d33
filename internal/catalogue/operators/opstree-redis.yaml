# The state Failed means that some nodes are unhealthy, and it repairs them.
- group: redis.redis.opstreelabs.in
  kind: RedisCluster
  source: OT-CONTAINER-KIT/redis-operator internal/controller/rediscluster/rediscluster_controller.go
  paused-when: metadata.annotations['rediscluster.opstreelabs.in/skip-reconcile'] == 'true'
  ready-when:
    - status.state == 'Ready'
    - status.?readyLeaderReplicas.orValue(0) == spec.?redisLeader.?replicas.orValue(spec.clusterSize)
    - status.?readyFollowerReplicas.orValue(0) == spec.?redisFollower.?replicas.orValue(spec.clusterSize)
  message: "status.state == 'Ready' ? '' : status.reason"

- group: redis.redis.opstreelabs.in
  kind: RedisReplication
  source: OT-CONTAINER-KIT/redis-operator internal/controller/redisreplication/redisreplication_controller.go
  paused-when: metadata.annotations['redisreplication.opstreelabs.in/skip-reconcile'] == 'true'
  # A master may be named only once it has a replica.
  ready-when: status.masterNode != '' || spec.clusterSize <= 1
  also:
    resource: apps/v1/statefulsets
    name: metadata.name
    ready-when:
      - status.observedGeneration >= metadata.generation
      - >-
        status.?updatedReplicas.orValue(0) + spec.updateStrategy.?rollingUpdate.?partition.orValue(0) >= spec.replicas ||
        spec.updateStrategy.type == 'OnDelete'
      - status.?readyReplicas.orValue(0) == spec.replicas

- group: redis.redis.opstreelabs.in
  kind: [Redis, RedisSentinel]
  source:
    - OT-CONTAINER-KIT/redis-operator api/redis/v1beta2/redis_types.go
    - OT-CONTAINER-KIT/redis-operator api/redissentinel/v1beta2/redissentinel_types.go
  never-reports: true
