package main

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"
	appsapply "k8s.io/client-go/applyconfigurations/apps/v1"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	metaapply "k8s.io/client-go/applyconfigurations/meta/v1"

	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// deployments returns the manifests of a run. Their pods take three seconds to
// become ready, so that a waiter's start is no part of its lag. They have a readiness
// probe, without which kubeawait would watch them a while longer for a crash.
func deployments(namespace string, size, replicas int) ([]json.RawMessage, error) {
	container := coreapply.Container().WithName("app").WithImage(sandbox.ImageSlow).
		WithReadinessProbe(coreapply.Probe().WithHTTPGet(coreapply.HTTPGetAction().WithPath("/ready").WithPort(intstr.FromInt32(8080))))
	manifests := make([]json.RawMessage, size)
	for i := range manifests {
		name := fmt.Sprint("app-", i)
		labels := map[string]string{"app": name}
		manifest, err := json.Marshal(appsapply.Deployment(name, namespace).WithSpec(appsapply.DeploymentSpec().
			WithReplicas(int32(replicas)).
			WithSelector(metaapply.LabelSelector().WithMatchLabels(labels)).
			WithTemplate(coreapply.PodTemplateSpec().WithLabels(labels).WithSpec(coreapply.PodSpec().WithContainers(container)))))
		if err != nil {
			return nil, err
		}
		manifests[i] = manifest
	}
	return manifests, nil
}
