package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/shared"
	"github.com/kubeawait/kubeawait/internal/text"
)

// A plan sees one resource at a time, so any other may first create a namespace, raise a quota or change a policy.
// Its dry run therefore fails it only for a manifest that does not fit its kind, unless the kind may change too.

// ContactLimit bounds the first request of a dry run, and CheckLimit all of them.
const (
	ContactLimit = 10 * time.Second
	CheckLimit   = 30 * time.Second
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

// CRDKind is the kind of a CRD.
const CRDKind = "CustomResourceDefinition"

// IsCRD reports whether a manifest is one that [Client.NotePlanned] notes.
func IsCRD(manifest *unstructured.Unstructured) bool { return manifest.GetKind() == CRDKind }

// NotePlanned is told of the manifests of each planned resource, also an unchanged one.
func (c *Client) NotePlanned(changes bool, manifests ...*unstructured.Unstructured) {
	for _, manifest := range manifests {
		if IsCRD(manifest) {
			c.checks.crdStays.Store(manifest.GetName(), !changes)
		}
	}
}

// WarnOfRefusal reports a refusal of a dry run that another resource may yet cure.
func (op Operation) WarnOfRefusal(err error) {
	op.Warn("The write will fail, unless this run first removes the cause", err.Error())
}

// NoteDryRun is told the error of each dry run. After one that timed out, the plan makes no more.
func (c *Client) NoteDryRun(err error) {
	if errors.Is(err, await.ErrTimeout) {
		c.checks.off.Store(true)
	}
}

// Serves asks once whether the cluster is there and has a kind. A plan must not wait for either.
// It warns of a missing kind that no CRD can define.
func (op Operation) Serves(ctx context.Context, kind schema.GroupVersionKind) bool {
	c := op.Client
	if c.checks.off.Load() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, ContactLimit)
	defer cancel()
	cluster := shared.PartsOf(c.Cluster.Waiter()).Cluster
	_, err := cluster.Resolver.Resolve(ctx, kind)
	switch missing := meta.IsNoMatchError(err); {
	case missing && !resources.MayBeCustom(kind.Group):
		op.WarnOfRefusal(errors.New(text.Line(fmt.Sprintf("the cluster serves no %s in %s; check the spelling", kind.Kind, kind.GroupVersion()))))
	case err != nil && !missing && !cluster.Reached():
		c.checks.off.Store(true)
	}
	return err == nil
}

// KindStays reports whether a kind's schema will still be the same when its objects are written. manager is theirs.
func (c *Client) KindStays(ctx context.Context, kind schema.GroupVersionKind, manager string) bool {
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
	crd, _ := c.Cluster.Get(ctx, await.Ref{APIVersion: resources.CRDs.GroupVersion().String(), Kind: CRDKind, Name: name})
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
