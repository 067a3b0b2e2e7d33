- name: RedisCluster is ready
  want: Ready
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisCluster
    metadata: {generation: 2}
    spec: {clusterSize: 3}
    status: {state: Ready, readyLeaderReplicas: 3, readyFollowerReplicas: 3}
- name: RedisCluster has no followers
  want: Ready
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisCluster
    metadata: {generation: 2}
    spec: {clusterSize: 3, redisFollower: {replicas: 0}}
    status: {state: Ready, readyLeaderReplicas: 3}
- name: RedisCluster is yet to grow
  want: Progressing
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisCluster
    metadata: {generation: 2}
    spec: {clusterSize: 4}
    status: {state: Ready, readyLeaderReplicas: 3, readyFollowerReplicas: 3}
- name: RedisCluster is being repaired
  want: Progressing
  says: "unhealthy nodes"
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisCluster
    metadata: {generation: 2}
    spec: {clusterSize: 3}
    status: {state: Failed, reason: RedisCluster has unhealthy nodes}
- name: RedisCluster is skipped
  want: Suspended
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisCluster
    metadata: {generation: 2, annotations: {rediscluster.opstreelabs.in/skip-reconcile: "true"}}
    spec: {clusterSize: 3}
    status: {state: Ready, readyLeaderReplicas: 3, readyFollowerReplicas: 3}
- name: RedisReplication has a master
  want: Ready
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisReplication
    metadata: {generation: 2}
    spec: {clusterSize: 3}
    status: {masterNode: db-0}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- name: RedisReplication rolls out
  want: Progressing
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisReplication
    metadata: {generation: 2}
    spec: {clusterSize: 3}
    status: {masterNode: db-0}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 3, availableReplicas: 3}
- name: RedisReplication is skipped
  want: Suspended
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisReplication
    metadata: {generation: 2, annotations: {redisreplication.opstreelabs.in/skip-reconcile: "true"}}
    spec: {clusterSize: 3}
    status: {masterNode: db-0}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3}
- name: Redis runs
  want: Ready
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: Redis
    metadata: {generation: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 1, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
- name: Redis starts
  want: Progressing
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: Redis
    metadata: {generation: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 1, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0}
- name: Redis is skipped
  want: Suspended
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: Redis
    metadata: {generation: 2, annotations: {redis.opstreelabs.in/skip-reconcile: "true"}}
- name: RedisSentinel runs
  want: Ready
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisSentinel
    metadata: {generation: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example-sentinel, generation: 2}
    spec: {replicas: 1, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
- name: RedisSentinel starts
  want: Progressing
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisSentinel
    metadata: {generation: 2}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example-sentinel, generation: 2}
    spec: {replicas: 1, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0}
- name: RedisSentinel is skipped
  want: Suspended
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisSentinel
    metadata: {generation: 2, annotations: {redissentinel.opstreelabs.in/skip-reconcile: "true"}}
- name: RedisReplication of an older release has no status
  want: Ready
  object:
    apiVersion: redis.redis.opstreelabs.in/v1beta2
    kind: RedisReplication
    metadata: {generation: 2}
    spec: {clusterSize: 1}
  other:
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: example, generation: 2}
    spec: {replicas: 1, updateStrategy: {type: RollingUpdate}}
    status: {observedGeneration: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
