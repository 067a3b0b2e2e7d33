package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// When a resource is renamed, or replaced with --replace, Pulumi creates the new one
// and then deletes the old. Both are one object here, since Create adopts what one of
// our resources wrote. If the run fails in between, either resource may be the one that
// stays. So each has a claim on the object, and only the last to go deletes it.
const (
	// claimAnnotation holds the claim of the resource that last wrote the object.
	claimAnnotation = lifecycle.ClaimAnnotation
	// holdersAnnotation lists the claims that count, once there has been more than one.
	holdersAnnotation = lifecycle.HoldersAnnotation
	// holdersManager owns that list, so that writing a manifest leaves it alone.
	holdersManager = "kubeawait-claims"
)

// releasing makes the holders of one object take turns in a destroy, where each would
// otherwise leave the object to the other.
var releasing sync.Mutex

func newClaim(urn resource.URN) string { return claimPrefix(urn) + rand.Text() }

func claimPrefix(urn resource.URN) string {
	sum := sha256.Sum256([]byte(urn))
	return fmt.Sprintf("%x-", sum[:6])
}

// holders returns the claims on an object, oldest first.
func holders(live *unstructured.Unstructured) []string {
	if list := live.GetAnnotations()[holdersAnnotation]; list != "" {
		return strings.Fields(list)
	}
	return strings.Fields(live.GetAnnotations()[claimAnnotation])
}

func (c *cluster) setHolders(ctx context.Context, live *unstructured.Unstructured, claims []string) error {
	list := await.RefOf(live).Object()
	list.SetAnnotations(map[string]string{holdersAnnotation: strings.Join(claims, " ")})
	_, err := c.Write(ctx, list, apply.WriteOptions{FieldManager: holdersManager, Force: true})
	return err
}

// vet refuses an object of a release, and one that exists without a claim. That is not
// from an earlier attempt, and a resource may have imported it: an import writes nothing,
// so nothing would keep the new resource from deleting it.
func (c *cluster) vet(ctx context.Context, urn resource.URN, ref await.Ref) error {
	if ref.Name == "" {
		return nil
	}
	ref.Namespace = cmp.Or(ref.Namespace, c.namespace)
	live, err := c.Get(ctx, ref)
	if live == nil {
		return err
	}
	refusal := &apply.Error{Ref: await.RefOf(live), Reason: apply.ErrExists}
	owner, claimed := lifecycle.OwningRelease(live), live.GetAnnotations()[claimAnnotation] != ""
	switch {
	case owner != "" && (!claimed || lifecycle.TakenByRelease(live) != ""):
		refusal.Message = "it belongs to " + owner
	case !claimed:
		refusal.Message = "no Pulumi resource has written it (to rename one that imported it, use the option aliases)"
	default:
		return nil
	}
	return c.withWayOut(urn, refusal)
}

// join adds a new claim to those on an object that Create has found in place. An earlier
// one of the same URN ends here: its resource is being replaced, or was never stored.
func (c *cluster) join(ctx context.Context, found *unstructured.Unstructured, urn resource.URN, claim string) error {
	if found == nil {
		return nil
	}
	others := slices.DeleteFunc(holders(found), func(other string) bool { return strings.HasPrefix(other, claimPrefix(urn)) })
	if len(others) == 0 && found.GetAnnotations()[holdersAnnotation] == "" {
		return nil
	}
	return c.setHolders(ctx, found, append(others, claim))
}

// release gives up a resource's claim if others hold the object too and mayLeave agrees,
// and reports whether it did. It also returns the live object, or nil if there is none.
func (c *cluster) release(ctx context.Context, old state, mayLeave func(*unstructured.Unstructured) error) (live *unstructured.Unstructured, released bool, err error) {
	ref := await.RefOf(old.manifest())
	shared := func() bool { return live != nil && old.owns(live) && len(holders(live)) > 1 }
	if live, err = c.Get(ctx, ref); !shared() {
		return live, false, err
	}
	releasing.Lock()
	defer releasing.Unlock()
	if live, err = c.Get(ctx, ref); !shared() {
		return live, false, err
	}
	if err := mayLeave(live); err != nil {
		return nil, false, err
	}
	return live, true, c.setHolders(ctx, live, slices.DeleteFunc(holders(live), func(claim string) bool { return claim == old.claim }))
}

// manifest returns what to write: the input, with the claim, and with the name and
// namespace that the object was given.
func (s state) manifest() *unstructured.Unstructured { return s.claimed(s.unclaimed()) }

func (s state) unclaimed() *unstructured.Unstructured {
	manifest := manifestOf(s.inputs)
	if s.ref.Name != "" {
		manifest.SetName(s.ref.Name)
		manifest.SetNamespace(s.ref.Namespace)
	}
	lifecycle.DropClaims(manifest) // a manifest that was copied from a cluster must not bring its own along
	return manifest
}

// claimed adds the claim to a manifest.
func (s state) claimed(manifest *unstructured.Unstructured) *unstructured.Unstructured {
	if s.claim == "" {
		return manifest
	}
	metadata, _ := manifest.Object["metadata"].(map[string]any)
	if annotations, ok := metadata["annotations"].(map[string]any); ok {
		annotations[claimAnnotation] = s.claim
	} else {
		manifest.SetAnnotations(map[string]string{claimAnnotation: s.claim})
	}
	return manifest
}

// owns reports whether the live object is this resource's. One that was restored from
// a backup has another UID, but still has the claim.
func (s state) owns(live *unstructured.Unstructured) bool {
	if claims := holders(live); len(claims) > 0 {
		return slices.Contains(claims, s.claim)
	}
	return live.GetUID() == toObject(s.object).GetUID()
}
