package lifecycle

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// Host says where a host needs behaviour of its own.
type Host struct {
	// RecordsHolders is for Pulumi, where two resources can stand for one object over several runs. They
	// are listed in its annotations (holders.go). Otherwise a resource knows its object by UID (handover.go).
	RecordsHolders bool
	// ValidatesStored is for Pulumi, which fills a program's ignored fields from the stored manifest, and then has
	// that validated. So a refresh must not store a bad annotation.
	ValidatesStored bool
	// Unmask is for Terraform, which cannot hide part of a manifest, and so stores a placeholder for a
	// Secret's drifted value. It puts the live values back. live may be nil.
	Unmask func(manifest, live *unstructured.Unstructured)
	// TakeOwnership, NoCheck and NoHooks are how a program sets these, and HowToRename what renames a resource, for messages.
	TakeOwnership, NoCheck, NoHooks, HowToRename string
}

// reword puts the host's inputs in the place of the command's flags.
func (h Host) reword(message string) string {
	return strings.NewReplacer("--take-ownership", h.TakeOwnership, "--no-check", h.NoCheck).Replace(message)
}

// Client is a provider's connection to its cluster. It is safe for concurrent use.
type Client struct {
	Host    Host
	Cluster *apply.Client
	// Namespace is that of objects that name none.
	Namespace string
	// Settings are the provider's. The Cluster has them as its defaults.
	Settings Settings

	handovers sync.Map // a *handover for each UID of an object, and each ID of a release
	checks    checks
}

// Operation is one request of the host.
type Operation struct {
	Client *Client
	// Timeout is the host's own, or zero. It covers the write and the wait together, and wins over the setting.
	Timeout time.Duration
	// Options report progress and name the secrets to redact.
	Options []await.Option
	Warn    func(summary, detail string)
	// Status shows where an operation on many objects stands. It may be nil, and must not block.
	Status func(line string)
}

func (op Operation) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if op.Timeout > 0 {
		return context.WithTimeout(ctx, op.Timeout)
	}
	return ctx, func() {}
}

func (op Operation) options(settings ...await.Option) []await.Option {
	return slices.Concat(settings, op.Options, []await.Option{await.Timeout(op.Timeout)})
}

// objectOptions lets the manifest's annotations override the resource's settings.
func (op Operation) objectOptions(r Resource) []await.Option {
	return op.options(await.Defaults(r.Settings.Options()...))
}

// read takes one look at an object. Hosts show only the first line of its error, so it fetches no log.
func (op Operation) read(ctx context.Context, object *unstructured.Unstructured, options []await.Option) (await.Result, error) {
	return op.Client.Cluster.Waiter().Read(ctx, object, append(options, await.LogLines(0))...)
}

func (op Operation) writeOptions(r Resource) apply.WriteOptions {
	return apply.WriteOptions{Namespace: op.Client.Namespace, FieldManager: r.FieldManager, Force: r.Force, Await: op.objectOptions(r)}
}

// get returns the live object, or nil if there is none.
func (c *Client) get(ctx context.Context, ref await.Ref) (*unstructured.Unstructured, error) {
	if ref.Name == "" { // it is yet to be generated
		return nil, nil
	}
	ref.Namespace = cmp.Or(ref.Namespace, c.Namespace)
	return c.Cluster.Get(ctx, ref)
}
