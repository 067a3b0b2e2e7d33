package apply

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/shared"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// helmRecords warns of the Helm releases whose objects an apply has written over, and which Helm could still uninstall.
type helmRecords struct {
	client *Client
	// seen holds each helmRelease that an object has belonged to.
	seen sync.Map
}

type helmRelease struct{ namespace, name string }

// warnings is called after each successful write, or in a dry run after each answer. Calls may overlap.
// It warns once of each Helm release that still has its record.
func (h *helmRecords) warnings(ctx context.Context, in core.Input) []string {
	rel := helmRelease{annotations.Get(in.Live, annotations.HelmNamespace), annotations.Get(in.Live, annotations.HelmRelease)}
	if len(validation.IsDNS1123Label(rel.namespace))+len(validation.IsDNS1123Subdomain(rel.name)) > 0 {
		return nil
	}
	if _, seen := h.seen.LoadOrStore(rel, true); seen {
		return nil
	}
	storage, found := h.find(ctx, rel)
	if !found {
		return nil
	}
	warning := secret.Line(ctx, fmt.Sprintf("it came from the Helm release %s/%s, and a helm uninstall would delete everything in that release",
		rel.namespace, rel.name))
	command := shell.Kubectl(rel.namespace, "delete", []string{storage.Resource}, "-l", rel.selector())
	command = shared.PartsOf(h.client.waiter).Connection.Direct(command)
	if command == "" || secret.Line(ctx, command) != command {
		return []string{warning + "; to retire Helm's record, delete the " + storage.Kind + "s that have the labels owner=helm and its name"}
	}
	return []string{warning + "; to retire Helm's record and keep the objects, run: " + command}
}

func (r helmRelease) selector() string { return "owner=helm,name=" + r.name }

// find returns where Helm stores a release. If the Secrets cannot be listed, it takes the record to be among them.
func (h *helmRecords) find(ctx context.Context, rel helmRelease) (storage kube.Resource, found bool) {
	secrets, configMaps := kube.V1("", "secrets", "Secret"), kube.V1("", "configmaps", "ConfigMap")
	holdsRecord := func(storage kube.Resource) (found bool, err error) {
		listing := core.Listing{Resource: storage, Namespace: rel.namespace, Labels: rel.selector(), MetadataOnly: true}
		err = h.client.reader.List(ctx, listing, func(*unstructured.Unstructured) { found = true })
		return found, err
	}
	found, err := holdsRecord(secrets)
	if found {
		return secrets, true
	}
	found, _ = holdsRecord(configMaps)
	if found {
		return configMaps, true
	}
	return secrets, err != nil
}
