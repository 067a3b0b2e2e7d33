// Package kube is the connection to a cluster: a dynamic client, discovery of
// only the API groups in use, pod logs, and what its answers have shown of the API server.
package kube

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/flight"
	"github.com/kubeawait/kubeawait/internal/kube/transport"
	"github.com/kubeawait/kubeawait/internal/kube/wire"
)

// ManyWaits is the number of waits beyond which their cost counts for more than a few milliseconds of delay.
const ManyWaits = 100

// Resource is how a cluster serves a kind.
type Resource struct {
	schema.GroupVersionResource
	Kind       string
	Namespaced bool
	// HasStatus says whether there is a status subresource. Nil means unknown.
	HasStatus *bool
}

// V1 returns a built-in resource, which needs no discovery.
func V1(group, resource, kind string) Resource {
	return Resource{GroupVersionResource: schema.GroupVersionResource{Group: group, Version: "v1", Resource: resource}, Kind: kind}
}

// Resolver finds the resource for a kind.
type Resolver interface {
	// Resolve returns a *meta.NoKindMatchError only if the cluster itself has just
	// said that it does not serve the kind. An empty Version means the preferred one.
	Resolve(ctx context.Context, gvk schema.GroupVersionKind) (Resource, error)
	// Forget drops what is cached about the kind.
	Forget(gvk schema.GroupVersionKind)
}

// Cluster is a connection. It is safe for concurrent use.
type Cluster struct {
	Dynamic  dynamic.Interface
	Resolver Resolver
	// Discovery is the Resolver, or nil on a host's own clients.
	Discovery *Discovery
	// These are nil on a host's own clients too.
	rest, protobuf rest.Interface

	reached  atomic.Bool
	lastDown atomic.Pointer[time.Time] // when a connection was last refused
	login    transport.Login

	time         atomic.Pointer[serverTime]
	timeRequests flight.Group[struct{}, struct{}]
}

// New prepares a connection, without I/O. It keeps the configuration's transport
// and credentials. It drops the request timeout, which would cut watches, and
// client-go's default limit of 5 requests a second; a limit that the host chose
// is kept. The server's warnings go, redacted, to the configuration's handler, if it has one.
func New(config *rest.Config) (*Cluster, error) {
	if config == nil {
		return nil, errors.New("no cluster configuration was given")
	}
	config = dynamic.ConfigFor(config)
	config.Timeout = 0
	if config.QPS == 0 || config.QPS == rest.DefaultQPS {
		config.QPS = -1 // the API server's own fairness protects it
	}
	config.WarningHandlerWithContext = redactedWarnings{config.WarningHandler, config.WarningHandlerWithContext}
	config.GroupVersion = nil
	c := &Cluster{}
	if err := c.connect(*config); err != nil {
		return nil, fmt.Errorf("cluster configuration: %w", err)
	}
	c.Dynamic, c.Discovery = dynamic.New(transport.WritesOnce(c.rest)), &Discovery{cluster: c}
	c.Resolver = c.Discovery
	return c, nil
}

// connect makes the two clients, which share a transport and a rate limit.
func (c *Cluster) connect(config rest.Config) error {
	client, err := transport.NewClient(config, &c.login, transport.Listener{Busy: c.MarkReached, Date: c.noteDate})
	if err != nil {
		return err
	}
	c.rest, err = rest.UnversionedRESTClientForConfigAndClient(&config, client)
	if err != nil {
		return err
	}
	config.RateLimiter = c.rest.GetRateLimiter()
	c.protobuf, err = wire.ProtobufClient(config, client)
	return err
}

// IsAbsent reports whether the API server itself said that an object does not
// exist. A bare 404, such as a proxy's error page, proves nothing.
func IsAbsent(err error) bool {
	return apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err)
}
