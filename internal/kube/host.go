package kube

import (
	"context"
	"io"
	"net/http/httptrace"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
)

// FromClients returns a connection on a host's own clients. It has no discovery and no pod logs.
func FromClients(client dynamic.Interface, mapper meta.RESTMapper) *Cluster {
	return &Cluster{Dynamic: abandoningClient{client}, Resolver: mapped{mapper}}
}

// mapped resets the host's mapper, if it can, before it believes that a kind is unknown.
type mapped struct{ mapper meta.RESTMapper }

func (m mapped) Resolve(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error) {
	return unlessDone(ctx, func() (Resource, error) { return m.resolve(gvk) }, nil)
}

func (m mapped) resolve(gvk schema.GroupVersionKind) (Resource, error) {
	var versions []string
	if gvk.Version != "" {
		versions = []string{gvk.Version}
	}
	mapping, err := m.mapper.RESTMapping(gvk.GroupKind(), versions...)
	if meta.IsNoMatchError(err) {
		m.Forget(gvk)
		mapping, err = m.mapper.RESTMapping(gvk.GroupKind(), versions...)
	}
	if err != nil {
		return Resource{}, err
	}
	namespaced := mapping.Scope.Name() == meta.RESTScopeNameNamespace
	return Resource{GroupVersionResource: mapping.Resource, Kind: gvk.Kind, Namespaced: namespaced}, nil
}

func (m mapped) Forget(schema.GroupVersionKind) { meta.MaybeResetRESTMapper(m.mapper) }

type hostLister struct {
	dynamic.ResourceInterface
	cluster *Cluster
}

func (l hostLister) List(ctx context.Context, options metav1.ListOptions) (objects []metav1.Object, _ metav1.ListMeta, _ error) {
	var answered atomic.Bool
	list, err := l.ResourceInterface.List(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotFirstResponseByte: func() { answered.Store(true) }}), options)
	if err != nil {
		if answered.Load() && ctx.Err() != nil { // the client has spent the time on a busy server's Retry-After
			l.cluster.MarkReached()
		}
		return nil, metav1.ListMeta{}, err
	}
	for _, item := range list.Items { // a copy, so that one object does not keep its page alive
		objects = append(objects, &item)
	}
	return objects, metav1.ListMeta{ResourceVersion: list.GetResourceVersion(), Continue: list.GetContinue()}, nil
}

func (l hostLister) Watch(ctx context.Context, options metav1.ListOptions) (watch.Decoder, error) {
	watcher, err := l.ResourceInterface.Watch(ctx, options)
	return hostEvents{ctx, watcher}, err
}

type hostEvents struct {
	ctx     context.Context
	watcher watch.Interface
}

func (e hostEvents) Decode() (watch.EventType, runtime.Object, error) {
	select {
	case <-e.ctx.Done():
		return "", nil, context.Cause(e.ctx)
	case event, open := <-e.watcher.ResultChan():
		if !open {
			return "", nil, io.EOF
		}
		return event.Type, event.Object, nil
	}
}

func (e hostEvents) Close() { e.watcher.Stop() }
