- name: MongoDBCommunity runs
  want: Ready
  object:
    apiVersion: mongodbcommunity.mongodb.com/v1
    kind: MongoDBCommunity
    metadata: {generation: 2}
    spec: {members: 3, version: 7.0.2}
    status: {phase: Running, currentMongoDBMembers: 3, version: 7.0.2}
- name: MongoDBCommunity runs the old version
  want: Progressing
  object:
    apiVersion: mongodbcommunity.mongodb.com/v1
    kind: MongoDBCommunity
    metadata: {generation: 2}
    spec: {members: 3, version: 7.0.2}
    status: {phase: Running, currentMongoDBMembers: 3, version: 6.0.5}
- name: MongoDBCommunity lacks a Secret for long
  want: Failed
  says: "User config"
  object:
    apiVersion: mongodbcommunity.mongodb.com/v1
    kind: MongoDBCommunity
    metadata: {generation: 2}
    spec: {members: 3, version: 7.0.2}
    status: {phase: Failed, message: "Error ensuring User config: not found"}
- name: MongoDBCommunity is invalid
  want: Failed
  says: "too many arbiters"
  object:
    apiVersion: mongodbcommunity.mongodb.com/v1
    kind: MongoDBCommunity
    metadata: {generation: 2}
    spec: {members: 3, version: 7.0.2}
    status: {phase: Failed, message: "error validating new Spec: too many arbiters"}
- name: MongoDBCommunity has only a phase
  want: Ready
  object:
    apiVersion: mongodbcommunity.mongodb.com/v1
    kind: MongoDBCommunity
    metadata: {generation: 2}
    spec: {members: 3}
    status: {phase: Running}
- name: MongoDBCommunity is yet to grow
  want: Progressing
  object:
    apiVersion: mongodbcommunity.mongodb.com/v1
    kind: MongoDBCommunity
    metadata: {generation: 2}
    spec: {members: 5}
    status: {phase: Running, currentMongoDBMembers: 3}
