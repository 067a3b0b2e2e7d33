package awaiters

import (
	"cmp"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// addressWarningDelay is how long an address may take before a warning that none may come.
const addressWarningDelay = 30 * time.Second

func service() Awaiter {
	return Awaiter{
		Related: []Relation{
			{Resource: resources.EndpointSlices, Select: slicesOfService},
			{Resource: resources.Pods, Select: podsOfService, Role: RoleRequired},
		},
		Creation: serviceReady,
	}
}

// serviceReady does not wait for endpoints unless asked: pods that need the
// Service in order to start would never get it.
func serviceReady(s Snapshot) Verdict {
	v := stored(s)
	if status.Field(s.Live.Object, "spec", "type") == string(corev1.ServiceTypeLoadBalancer) {
		v = addressed(s, "the cluster may have no load balancer controller")
	}
	if v.State != Ready || !needsEndpoints(s) {
		return v
	}
	endpoints := endpointsReady(s).Wanting("a ready endpoint")
	selector := status.Field(s.Written.Object, "spec", "selector")
	if s.Previous != nil && !reflect.DeepEqual(status.Field(s.Previous.Object, "spec", "selector"), selector) {
		return pauseForController(s, endpoints) // the slices may still list the old selector's pods
	}
	return endpoints
}

func ingressAddressed(s Snapshot) Verdict {
	return addressed(s, "some ingress controllers never publish one")
}

// addressed waits for an IP or a hostname in status.loadBalancer.
func addressed(s Snapshot, likelyCause string) Verdict {
	entries, _ := status.Field(s.Live.Object, "status", "loadBalancer", "ingress").([]any)
	for _, entry := range entries {
		ip, _ := status.Field(entry, "ip").(string)
		hostname, _ := status.Field(entry, "hostname").(string)
		if address := cmp.Or(ip, hostname); address != "" {
			return Ready.Because("address %s", address)
		}
	}
	if s.Settings.NoAddress {
		return stored(s)
	}
	timer := Hold{Key: "no-address", For: addressWarningDelay, Since: s.Live.GetCreationTimestamp().Time}
	v := Progressing.Because("no address yet").Wanting("an IP or a hostname").holding(timer)
	v.Try = `if it needs no address, set kubeawait.io/address: "false"`
	if s.Lasted(timer) {
		return v.Warning("still no address: %s; %s", likelyCause, v.Try)
	}
	return v
}
