package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/shared"
	"github.com/kubeawait/kubeawait/internal/text"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
)

// A plan sees one resource at a time, so any other may first create a namespace, raise a quota or change a policy.
// Its dry run therefore fails it only for a manifest that does not fit its kind, unless the kind may change too.

const (
	// contactLimit bounds the first request of a dry run, and checkLimit all of them.
	contactLimit = 10 * time.Second
	checkLimit   = 30 * time.Second
	// undeclaredField is in the one refusal that leaving out a part of a manifest cannot cause.
	undeclaredField = "field not declared in schema"
)

// changesCRDs matches the field managers that may change a CRD in the course of a host's run.
var changesCRDs = regexp.MustCompile(`(?i)helm|terraform|hashicorp|opentofu|pulumi|kubeawait|operator|controller|crossplane|catalog|argocd`)

// checks is what the dry runs of one plan share.
type checks struct {
	// off says that the cluster does not answer, so that only the first resources wait for it.
	off atomic.Bool
	// crdStays has each CRD that this run has planned, by name, and whether it stays as it is.
	crdStays sync.Map
}

const crdKind = "CustomResourceDefinition"

// IsCRD reports whether a manifest is one that [Client.NotePlanned] notes.
func IsCRD(manifest *unstructured.Unstructured) bool { return manifest.GetKind() == crdKind }

// NotePlanned is told of the manifests of each planned resource, also an unchanged one.
func (c *Client) NotePlanned(changes bool, manifests ...*unstructured.Unstructured) {
	for _, manifest := range manifests {
		if IsCRD(manifest) {
			c.checks.crdStays.Store(manifest.GetName(), !changes)
		}
	}
}

// NoteUnchanged is [Client.NotePlanned] for a release that stays as it is.
func (c *Client) NoteUnchanged(r Release) {
	defines := func(t contents.Text) bool { return strings.Contains(t.Content, crdKind) }
	if slices.ContainsFunc(r.Texts, defines) {
		c.NotePlanned(false, r.earlierContents().Manifests(nil)...)
	}
}

// Check makes a dry run of the write of an object. Its error fails the plan. planned has no Ref unless it
// is to be updated in place. unknown stands for the values that the host does not know yet.
func (op Operation) Check(ctx context.Context, planned Resource, unknown string) error {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	manifest := op.Client.Host.prepare(planned.Manifest, planned.Ref, nil)
	// What an update writes may hold more than its manifest: the values that a Secret keeps, or what was imported.
	partial := planned.Imported || planned.Ref.Name != "" && secret.Is(manifest) || strings.Contains(asJSON(manifest.Object), unknown)
	manifest.Object, _ = withoutUnknowns(manifest.Object, unknown).(map[string]any)
	if manifest.GetName() == "" && manifest.GetGenerateName() == "" {
		manifest.SetName("not-known-yet")
	}
	if manifest.GetAPIVersion() == "" || manifest.GetKind() == "" || !op.serves(ctx, manifest.GroupVersionKind()) {
		return nil
	}
	options := apply.Options{Namespace: op.Client.Namespace, FieldManager: planned.FieldManager, Force: true, DryRun: true, Await: op.objectOptions(planned)}
	_, err := op.Client.Cluster.Apply(ctx, []*unstructured.Unstructured{manifest}, options)
	op.Client.checks.noteOutcome(err)
	switch {
	case err == nil, partial && !strings.Contains(err.Error(), undeclaredField):
	case errors.Is(err, apply.ErrSchema) && op.Client.kindStays(ctx, manifest.GroupVersionKind(), planned.Manager()):
		return err
	case errors.Is(err, apply.ErrSchema), errors.Is(err, apply.ErrDenied):
		op.warnOfRefusal(err)
	}
	return nil
}

func withoutUnknowns(value any, unknown string) any {
	switch value := value.(type) {
	case map[string]any:
		members := map[string]any{}
		for name, member := range value {
			if member != unknown {
				members[name] = withoutUnknowns(member, unknown)
			}
		}
		return members
	case []any:
		items := []any{}
		for _, item := range value {
			if item != unknown {
				items = append(items, withoutUnknowns(item, unknown))
			}
		}
		return items
	}
	return value
}

func (op Operation) warnOfRefusal(err error) {
	op.Warn("The write will fail, unless this run first removes the cause", err.Error())
}

func (c *checks) noteOutcome(err error) {
	if errors.Is(err, await.ErrTimeout) {
		c.off.Store(true)
	}
}

// serves asks once whether the cluster is there and has a kind. A plan must not wait for either.
// It warns of a missing kind that no CRD can define.
func (op Operation) serves(ctx context.Context, kind schema.GroupVersionKind) bool {
	c := op.Client
	if c.checks.off.Load() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, contactLimit)
	defer cancel()
	cluster := shared.PartsOf(c.Cluster.Waiter()).Cluster
	_, err := cluster.Resolver.Resolve(ctx, kind)
	switch missing := meta.IsNoMatchError(err); {
	case missing && !resources.MayBeCustom(kind.Group):
		op.warnOfRefusal(errors.New(text.Line(fmt.Sprintf("the cluster serves no %s in %s; check the spelling", kind.Kind, kind.GroupVersion()))))
	case err != nil && !missing && !cluster.Reached():
		c.checks.off.Store(true)
	}
	return err == nil
}

// kindStays reports whether a kind's schema will still be the same when its objects are written. manager is theirs.
func (c *Client) kindStays(ctx context.Context, kind schema.GroupVersionKind, manager string) bool {
	if resources.BuiltIn(kind.Group) {
		return true
	}
	resource, err := shared.PartsOf(c.Cluster.Waiter()).Cluster.Resolver.Resolve(ctx, kind)
	if err != nil {
		return false
	}
	name := resource.GroupResource().String()
	if stays, planned := c.checks.crdStays.Load(name); planned {
		return stays == true
	}
	crd, _ := c.Cluster.Get(ctx, await.Ref{APIVersion: resources.CRDs.GroupVersion().String(), Kind: crdKind, Name: name})
	if crd == nil || len(crd.GetOwnerReferences()) > 0 || annotations.Get(crd, annotations.Release)+annotations.Get(crd, annotations.PulumiClaim) != "" {
		return false
	}
	for _, entry := range crd.GetManagedFields() {
		if entry.Manager == manager || changesCRDs.MatchString(entry.Manager) {
			return false
		}
	}
	return true
}
