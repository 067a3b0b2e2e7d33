package object

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// After a rename, or with --replace, Pulumi creates the new resource and then deletes the old. Both stand for
// one object, since Create adopts it, and if the run fails in between, either may be the one that stays.
// So the object's annotations list the resources that hold it, and only the last to go deletes it.

// holdersManager owns that list, so that writing a manifest leaves it alone.
const holdersManager = "kubeawait-claims"

// NewHolder returns a [Resource.Holder]: a hash of the resource's URN, a dash, and a random part.
func NewHolder(urn string) string {
	sum := sha256.Sum256([]byte(urn))
	return fmt.Sprintf("%x-%s", sum[:6], rand.Text())
}

// holdersOf returns an object's holders, oldest first.
func holdersOf(live *unstructured.Unstructured) []string {
	return strings.Fields(cmp.Or(annotations.Get(live, annotations.PulumiHolders), lastWriter(live)))
}

func lastWriter(live *unstructured.Unstructured) string {
	return annotations.Get(live, annotations.PulumiClaim)
}

// withHolder marks a manifest with the holder that writes it, if there is one.
func withHolder(manifest *unstructured.Unstructured, holder string) *unstructured.Unstructured {
	if holder != "" {
		annotations.Set(manifest, annotations.PulumiClaim, holder)
	}
	return manifest
}

func dropHolders(manifest *unstructured.Unstructured) {
	annotations.Remove(manifest, annotations.PulumiClaim, annotations.PulumiHolders)
}

func setHolders(ctx context.Context, c *lifecycle.Client, live *unstructured.Unstructured, holders []string) error {
	list := await.RefOf(live).Object()
	list.SetAnnotations(map[string]string{annotations.PulumiHolders: strings.Join(holders, " ")})
	_, err := c.Cluster.Write(ctx, list, apply.WriteOptions{FieldManager: holdersManager, Force: true})
	return err
}

// addHolder is for an object that Create has adopted. It drops an earlier holder of the same URN:
// that resource is being replaced, or was never stored.
func addHolder(ctx context.Context, c *lifecycle.Client, adopted *unstructured.Unstructured, holder string) error {
	urnHash, _, _ := strings.Cut(holder, "-")
	others := slices.DeleteFunc(holdersOf(adopted), func(other string) bool { return strings.HasPrefix(other, urnHash+"-") })
	if len(others) == 0 && annotations.Get(adopted, annotations.PulumiHolders) == "" {
		return nil
	}
	return setHolders(ctx, c, adopted, append(others, holder))
}

// Unchanged returns the resource with this holder, if it stays and the present run does not write it.
type Unchanged func(holder string) (Resource, bool)

// removeHolder leaves an object to its other holders.
func removeHolder(ctx context.Context, op lifecycle.Operation, r Resource, live *unstructured.Unstructured, unchanged Unchanged) error {
	if lastWriter(live) == r.Holder {
		if err := checkFitForOthers(ctx, op, r, live, unchanged); err != nil {
			return err
		}
	}
	return setHolders(ctx, op.Client, live, slices.DeleteFunc(holdersOf(live), func(holder string) bool { return holder == r.Holder }))
}

// checkFitForOthers refuses to leave an object to another resource while it has r's manifest, as after a reverted
// rename. To Pulumi that resource is unchanged, so the run would succeed with a cluster that is not what the program says.
func checkFitForOthers(ctx context.Context, op lifecycle.Operation, r Resource, live *unstructured.Unstructured, unchanged Unchanged) error {
	const advice = "run pulumi up --refresh to have the other write it again"
	for _, holder := range holdersOf(live) {
		other, stays := unchanged(holder)
		if !stays {
			continue
		}
		drifted, err := drift(ctx, op, other, live)
		if err != nil {
			return err
		}
		if drifted != nil {
			return fmt.Errorf("%s also belongs to a resource that stays, but has this one's manifest: %s", r.Ref, advice)
		}
		break
	}
	if !r.WaitFailed {
		return nil
	}
	result, err := op.Look(ctx, live, objectOptions(op, r))
	if err == nil && result.Err() != nil {
		return fmt.Errorf("%s also belongs to another resource, but has this one's manifest and is not ready: %s, or repeat a destroy",
			r.Ref, advice)
	}
	return err
}
