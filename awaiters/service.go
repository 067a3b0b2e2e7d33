package awaiters

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

func service() Awaiter {
	return Awaiter{
		Related: []Relation{
			{Resource: resources.EndpointSlices, Select: slicesOfService},
			{Resource: resources.Pods, Select: podsOfService, Importance: ImportanceRequired},
		},
		Creation: serviceReady,
		Update: func(s Snapshot) Verdict {
			if isLoadBalancer(s) {
				return afterAddressUpdate(s, serviceReady(s))
			}
			return serviceReady(s)
		},
	}
}

// serviceReady does not wait for endpoints unless asked: pods that need the
// Service in order to start would never get it.
func serviceReady(s Snapshot) Verdict {
	v := stored(s)
	if isLoadBalancer(s) {
		v = balancerAddressed(s)
	}
	if v.State != Ready || !needsEndpoints(s) {
		return v
	}
	endpoints := endpointsReady(s).Wanting("a ready endpoint")
	if s.Previous != nil && changedByWrite(s, "spec", "selector") {
		endpoints = pauseForController(s, endpoints) // the slices may still list the old selector's pods
	}
	return both(endpoints, v)
}

func isLoadBalancer(s Snapshot) bool {
	return status.Field(s.Live.Object, "spec", "type") == string(corev1.ServiceTypeLoadBalancer)
}

func ingress() Awaiter {
	ready := func(s Snapshot) Verdict { return addressed(s, "some ingress controllers never publish one") }
	return Awaiter{Creation: ready, Update: func(s Snapshot) Verdict { return afterAddressUpdate(s, ready(s)) }}
}
