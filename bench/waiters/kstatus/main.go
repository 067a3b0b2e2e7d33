// Command kstatus measures the default status watcher of kstatus, in Flux's fork of cli-utils.
// One watcher follows all the Deployments.
package main

import (
	"context"
	"encoding/json"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/event"
	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/fluxcd/cli-utils/pkg/kstatus/watcher"
	"github.com/fluxcd/cli-utils/pkg/object"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/restmapper"

	"github.com/kubeawait/kubeawait/bench/waiters/child"
	"github.com/kubeawait/kubeawait/bench/waiters/internal/connect"
)

func main() { child.Main(wait) }

func wait(ctx context.Context, run *child.Run) error {
	config, err := connect.Config(run)
	if err != nil {
		return err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	kinds, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	awaited := make(object.ObjMetadataSet, len(run.Deployments))
	for i, manifest := range run.Deployments {
		var named metav1.PartialObjectMetadata
		if err := json.Unmarshal(manifest, &named); err != nil {
			return err
		}
		awaited[i] = object.ObjMetadata{GroupKind: named.GroupVersionKind().GroupKind(), Namespace: named.Namespace, Name: named.Name}
	}

	mapper, ended := restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(kinds)), make(chan error, 1)
	events := watcher.NewDefaultStatusWatcher(client, mapper).Watch(ctx, awaited, watcher.Options{})
	go func() { ended <- untilAllAreCurrent(ctx, events, run) }()
	if err := connect.WriteAll(ctx, client, run); err != nil {
		return err
	}
	return <-ended
}

func untilAllAreCurrent(ctx context.Context, events <-chan event.Event, run *child.Run) error {
	current := map[object.ObjMetadata]bool{}
	for e := range events {
		if e.Type == event.ErrorEvent {
			return e.Error
		}
		if e.Type == event.ResourceUpdateEvent && e.Resource.Status == status.CurrentStatus && !current[e.Resource.Identifier] {
			current[e.Resource.Identifier] = true
			run.Ready(e.Resource.Resource)
		}
		if len(current) == len(run.Deployments) {
			return nil
		}
	}
	return context.Cause(ctx)
}
