package lifecycle

import (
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
	// are listed in its annotations (object/holders.go). Otherwise a resource knows its object by UID (handover.go).
	RecordsHolders bool
	// DropsFailedCreate is for Terraform, which would destroy a resource that was stored beside an error. So such a release is not stored.
	DropsFailedCreate bool
	// ValidatesStored is for Pulumi, which fills a program's ignored fields from the stored manifest, and then has
	// that validated. So a refresh must not store a bad annotation.
	ValidatesStored bool
	// Unmask is for Terraform, which cannot hide part of a manifest, and so stores a placeholder for a
	// Secret's drifted value. It puts the live values back. live may be nil.
	Unmask func(manifest, live *unstructured.Unstructured)
	// TakeOwnership, NoCheck and NoHooks are how a program sets these, and HowToRename what renames a resource, for messages.
	TakeOwnership, NoCheck, NoHooks, HowToRename string
}

// Reword puts the host's inputs in the place of the command's flags.
func (h Host) Reword(message string) string {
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

	handovers sync.Map // a *Handover for each UID of an object, and each ID of a release
	checks    checks
}

// ReadLimit and DriftLimit bound retries, since neither host has a timeout for a read. A dry run passes through admission
// webhooks, and gets less so that one which is down does not fail the refresh.
const (
	ReadLimit  = 2 * time.Minute
	DriftLimit = time.Minute
)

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

// WithTimeout bounds ctx by the host's timeout, if there is one.
func (op Operation) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if op.Timeout > 0 {
		return context.WithTimeout(ctx, op.Timeout)
	}
	return ctx, func() {}
}

// AwaitOptions returns the options of a wait that has these settings.
func (op Operation) AwaitOptions(settings ...await.Option) []await.Option {
	return slices.Concat(settings, op.Options, []await.Option{await.Timeout(op.Timeout)})
}

// Look checks once whether an object is ready. Hosts show only the first line of its error, so it fetches no log.
func (op Operation) Look(ctx context.Context, object *unstructured.Unstructured, options []await.Option) (await.Result, error) {
	return op.Client.Cluster.Waiter().Read(ctx, object, append(options, await.LogLines(0))...)
}
