package awaiters

import (
	"cmp"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

// addressWarningDelay is how long an address may take before a warning that none may come.
const addressWarningDelay = 30 * time.Second

func service() Awaiter {
	return Awaiter{
		Related:  []Relation{{Resource: resources.EndpointSlices, Select: slicesOfService}},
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
	endpoints := endpointsReady(s).wanting("a ready endpoint")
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
			return ready("address %s", address)
		}
	}
	if s.Settings.NoAddress {
		return stored(s)
	}
	timer := Hold{Key: "no-address", For: addressWarningDelay, Since: s.Live.GetCreationTimestamp().Time}
	v := progressing("no address yet").wanting("an IP or a hostname").holding(timer)
	v.Try = `if it needs no address, set kubeawait.io/address: "false"`
	if s.Lasted(timer) {
		return v.warning("still no address: %s; %s", likelyCause, v.Try)
	}
	return v
}

// needsEndpoints is false for the Services whose endpoints no controller manages,
// and for headless ones, which exist so that pods can find each other to start.
func needsEndpoints(s Snapshot) bool {
	spec := s.Live.Object["spec"]
	return s.Settings.Endpoints && len(status.Map(spec, "selector")) > 0 &&
		status.Field(spec, "clusterIP") != corev1.ClusterIPNone &&
		status.Field(spec, "type") != string(corev1.ServiceTypeExternalName)
}

func slicesOfService(s Snapshot) []Selection {
	if !needsEndpoints(s) {
		return nil
	}
	return []Selection{{
		Namespace: s.Live.GetNamespace(),
		Labels:    labels.SelectorFromSet(labels.Set{discoveryv1.LabelServiceName: s.Live.GetName()}),
	}}
}

func endpointsReady(s Snapshot) Verdict {
	if s.Related[resources.EndpointSlices].Hidden {
		return stored(s).unconfirmed().warning("cannot see its EndpointSlices, so its endpoints were not checked")
	}
	found := false
	for _, slice := range related[*discoveryv1.EndpointSlice](s, resources.EndpointSlices) {
		if owner := metav1.GetControllerOf(slice); owner != nil && owner.Kind == "Service" && owner.UID != s.Live.GetUID() {
			continue // left by an earlier Service of this name
		}
		for _, endpoint := range slice.Endpoints {
			found = true
			if ptr.Deref(endpoint.Conditions.Ready, true) {
				return ready("it has a ready endpoint")
			}
		}
	}
	if found {
		return progressing("none of its endpoints is ready")
	}
	v := progressing("no endpoints yet")
	v.Try = "check that its selector matches the labels of running pods"
	return v
}
