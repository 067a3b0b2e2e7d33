package apply

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/apply/internal/diff"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/fields"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Diff is a dry run of [Client.Apply] that also sets the Diff of each object that would change. A Diff hides the values
// of Secrets, and those of variables that are named like a credential. It is set only in the report, and not for OnProgress.
func (c *Client) Diff(ctx context.Context, manifests []*unstructured.Unstructured, options Options) (Report, error) {
	options.DryRun = true
	if onProgress := options.OnProgress; onProgress != nil {
		options.OnProgress = func(item Item) {
			item.Diff = ""
			onProgress(item)
		}
	}
	found := changeLog{changes: map[string]objectChange{}}
	report, err := c.apply(ctx, manifests, options, found.record)
	if len(found.changes) == 0 {
		return report, err
	}
	stale, readErr := c.staleSecrets(ctx, report.Items, options)
	if readErr != nil {
		return Report{}, readErr
	}
	found.describe(report.Items, slices.Concat(manifests, stale))
	return report, err
}

// staleSecrets reads the release's Secrets that the manifests lack and that are not pruned, since their values may stand in what does change.
func (c *Client) staleSecrets(ctx context.Context, items []Item, options Options) ([]*unstructured.Unstructured, error) {
	rel, err := c.newRelease(options)
	if rel == nil || err != nil {
		return nil, err
	}
	known := map[await.Ref]bool{}
	for _, item := range items {
		known[item.Ref] = item.Action != Kept
	}
	secrets, err := rel.Secrets(ctx, func(ref await.Ref) bool { return !known[ref] })
	return liveObjects(secrets), err
}

// changeLog collects the changes of a dry run. They are described only once it is over,
// since the Secrets that it would prune are read last, and an earlier change may hold their values.
type changeLog struct {
	mu       sync.Mutex
	changes  map[string]objectChange
	redactor secret.Redactor
	// secrets are those that the run's redactor may not know.
	secrets []*unstructured.Unstructured
}

type objectChange struct {
	before, after         map[string]any
	unreadable, unchecked bool
	// unfinished marks a hook that exists, and is shown whole since it has not succeeded.
	unfinished bool
}

// record returns what stands for the change in its Item until [changeLog.describe], or "" if nothing changes. before is
// nil for a creation. after is nil for a prune, and the input's own Manifest if the server could not check it. The
// context's redactor knows the Secrets of the input, and what the cluster holds in them.
func (l *changeLog) record(ctx context.Context, in core.Input, before, after *unstructured.Unstructured) string {
	change := objectChange{before: comparedPart(in, before), after: comparedPart(in, after), unreadable: in.Unreadable}
	change.unchecked, change.unfinished = after == in.Manifest, before == nil && in.Live != nil && in.Hook.IsHook()
	if fields.Equal(change.before, change.after) || change.unchecked && holdsManifest(in, before, change) {
		return ""
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if in.IsSecret() {
		change.before, change.after = diff.OfSecret(change.before), diff.OfSecret(change.after)
		l.secrets = append(l.secrets, before, after)
	} else {
		l.secrets = append(l.secrets, secret.Variables(change.before), secret.Variables(change.after))
	}
	token := strconv.Itoa(len(l.changes))
	l.changes[token], l.redactor = change, secret.FromContext(ctx)
	return token
}

// comparedPart leaves out the server's bookkeeping, and the status unless the manifest sets it.
func comparedPart(in core.Input, object *unstructured.Unstructured) map[string]any {
	if object == nil {
		return nil
	}
	part := core.WithoutServerFields(object).Object
	delete(part, "status")
	_, given := in.Manifest.Object["status"]
	if status, has := object.Object["status"]; has && given {
		part["status"] = status
	}
	return part
}

// holdsManifest reports whether this very manifest was the last one applied, and all its fields are still as it says.
// Then the live object differs from it only by the server's defaults.
func holdsManifest(in core.Input, live *unstructured.Unstructured, change objectChange) bool {
	hash, err := in.Hash()
	return err == nil && annotations.Get(live, annotations.Hash) == hash && fields.Equal(fields.Overlay(change.after, change.before), change.before)
}

// describe puts the text in the place of each token. It also hides the values of the Secrets among the objects.
func (l *changeLog) describe(items []Item, objects []*unstructured.Unstructured) {
	objects = append(objects, l.secrets...)
	for _, item := range items { // names are never hidden
		objects = append(objects, item.Ref.Object())
	}
	hide := l.redactor.And(secret.In(objects...)).Whole
	for i, item := range items {
		change, changed := l.changes[item.Diff]
		if !changed {
			continue
		}
		before, after := diff.Side{Label: "live", Object: change.before}, diff.Side{Label: "applied", Object: change.after}
		switch {
		case change.unreadable:
			before.Label = "unknown: the role may not read it"
		case change.unfinished:
			before.Label = "has not succeeded"
		case change.before == nil:
			before.Label = "absent"
		}
		switch {
		case change.unchecked:
			after.Label = "the manifest, without the server's defaults"
		case change.after == nil:
			after.Label = "absent"
		}
		items[i].Diff = diff.Unified(item.Ref.String(), before, after, hide)
	}
}
