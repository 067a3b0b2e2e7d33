package await

import (
	"context"
	"errors"
	"io"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/await/internal/diagnose"
	"github.com/kubeawait/kubeawait/await/internal/neighbours"
	"github.com/kubeawait/kubeawait/await/internal/object"
	"github.com/kubeawait/kubeawait/await/internal/tracker"
	"github.com/kubeawait/kubeawait/await/internal/watch"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/owned"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/shared"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// Client awaits objects in one cluster. It is safe for concurrent use, and a host should use one for all its resources.
// Concurrent waits then share their watches, and a crashing workload is given more time while another that it
// may need, such as its database, is still starting.
//
// An idle Client has no goroutine and no open request, so there is nothing to close.
type Client struct {
	sharedParts
	redactorSource
	openLog         diagnose.OpenLog
	clock           clock.Clock
	log             logr.Logger
	defaults        []Option
	connection      shell.Connection
	withoutPatience bool

	// The waits share these.
	source     *tracker.Source
	owned      *owned.Finder
	neighbours neighbours.Registry
	output     diagnose.Output
	sharer     object.Sharer
}

// These are embedded under names that are not exported.
type (
	sharedParts    = shared.Holder
	redactorSource = secret.Source[Option]
)

// ClientOption adjusts a [Client].
type ClientOption func(*Client)

// New returns a Client for a cluster. It makes no request. It uses the configuration's transport and credentials,
// but neither its Timeout, which would cut watches, nor client-go's default limit of 5 requests a second.
func New(config *rest.Config, options ...ClientOption) (*Client, error) {
	cluster, err := kube.New(config)
	if err != nil {
		return nil, invalid(Ref{}, err)
	}
	return newClient(cluster, cluster.PodLogs, options), nil
}

// NewForClients returns a Client that uses a host's own clients, with their rate limit and timeout. Prefer [New],
// which can watch in protobuf and so uses less CPU. Failures show no container logs unless [WithPodLogs] is given.
// The mapper should be a [meta.ResettableRESTMapper], or the kind of a new CRD is never found.
func NewForClients(client dynamic.Interface, mapper meta.RESTMapper, options ...ClientOption) (*Client, error) {
	if client == nil || mapper == nil {
		return nil, invalid(Ref{}, errors.New("a dynamic client and a mapper are both needed"))
	}
	return newClient(kube.FromClients(client, mapper), nil, options), nil
}

func newClient(cluster *kube.Cluster, openLog diagnose.OpenLog, options []ClientOption) *Client {
	c := &Client{openLog: openLog, clock: clock.Real(), log: logr.Discard()}
	for _, option := range options {
		option(c)
	}
	c.redactorSource = func(options []Option) secret.Redactor { return newCall(c.defaults, options).redactor }
	c.source = &tracker.Source{Cluster: cluster, Hub: watch.NewHub(cluster, c.clock, c.log), Clock: c.clock}
	c.owned = owned.NewFinder(cluster, c.clock)
	c.sharedParts = shared.Hold(&shared.Parts{Cluster: cluster, Owned: c.owned, Connection: c.connection})
	c.output = diagnose.NewOutput(cluster.Dynamic, c.clock, c.openLog)
	return c
}

// Clock returns the clock that times the Client's waits.
func (c *Client) Clock() clock.Clock { return c.clock }

// WithClock replaces the system's clock.
func WithClock(clk clock.Clock) ClientOption { return func(c *Client) { c.clock = clk } }

// WithRegistry has the Client take its rules from r, in place of [awaiters.Default]. See [UseRegistry] for a single call.
func WithRegistry(r *awaiters.Registry) ClientOption { return WithDefaults(UseRegistry(r)) }

// WithLogger receives the debug messages of the Client and of client-go's requests.
// By default they are discarded. From verbosity 8 on, client-go logs bodies, and so Secrets.
func WithLogger(log logr.Logger) ClientOption { return func(c *Client) { c.log = log } }

// WithDefaults gives every call these options. An object's annotations override the settings among them, as with [Defaults].
func WithDefaults(options ...Option) ClientOption {
	return func(c *Client) { c.defaults = append(c.defaults, Defaults(options...)) }
}

// WithoutPatience lets crashes and missing configuration fail a wait even while
// another workload or a custom resource, such as its database, is still starting.
func WithoutPatience() ClientOption { return func(c *Client) { c.withoutPatience = true } }

// WithPodLogs tells a Client from [NewForClients] how to open a container's log.
// open, and reads from what it returns, must give up when ctx ends.
func WithPodLogs(open func(ctx context.Context, namespace, pod string, options *corev1.PodLogOptions) (io.ReadCloser, error)) ClientOption {
	return func(c *Client) { c.openLog = open }
}
