package lifecycle

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
)

const (
	pulumiHolder    = "pulumi-"
	terraformHolder = "terraform-"
	// notStored holds a release while Terraform creates it. After a failure the state lacks the
	// resource, since Terraform would destroy a tainted one, and the next Create goes by this.
	notStored = terraformHolder + "not-in-the-state"
)

// newReleaseHolder returns a [Record.Holder]. Only Pulumi has a URN.
func (h Host) newReleaseHolder(urn string) string {
	if h.RecordsHolders {
		return pulumiHolder + NewHolder(urn)
	}
	return terraformHolder + rand.Text()
}

// mayAdopt reports whether a Create may go on with a release that exists: that of a resource which it replaces, or one
// that an earlier attempt has made. Another stack's attempt looks just the same, so that must have an object in common with this one.
func (op Operation) mayAdopt(ctx context.Context, found *apply.Release, r Release, held contents.Contents) (bool, error) {
	if slices.Contains(r.Predecessors, found.Holder) {
		return true, nil
	}
	if !op.Client.Host.mayBeEarlierAttempt(found.Holder, r.URN) {
		return false, nil
	}
	report, err := op.Client.Cluster.Status(ctx, nil, op.statusOptions(r, held))
	if len(report.Items) == 0 {
		return false, err
	}
	return slices.ContainsFunc(report.Items, func(item apply.Item) bool { return item.Ref.Kind != "Namespace" && held.Find(item.Ref) != nil }), nil
}

func (h Host) mayBeEarlierAttempt(holder, urn string) bool {
	if h.RecordsHolders {
		ours := h.newReleaseHolder(urn)
		return strings.HasPrefix(holder, ours[:strings.LastIndex(ours, "-")+1])
	}
	return holder == notStored
}

// refuseExisting returns a [HeldError] unless a Create may apply the release. It also reports whether the release exists.
func (op Operation) refuseExisting(ctx context.Context, r Release, held contents.Contents) (exists bool, _ error) {
	found, err := op.Client.Cluster.GetRelease(ctx, r.Namespace, r.Name)
	if err != nil || found == nil || found.Deleted {
		return false, err
	}
	adopts, err := op.mayAdopt(ctx, found, r, held)
	if err == nil && !adopts {
		err = &HeldError{ID: r.ReleaseID, holder: found.Holder}
	}
	return true, err
}

// HeldError is the refusal to create or update a release that is someone else's.
type HeldError struct {
	ID ReleaseID
	// Stored says that it was the resource's before.
	Stored bool
	holder string
}

func (e *HeldError) Error() string {
	manager := "the kubeawait command or another program"
	switch {
	case e.holder == notStored:
		manager = "a Terraform resource whose first apply has not succeeded"
	case strings.HasPrefix(e.holder, pulumiHolder):
		manager = "a resource of a Pulumi stack"
	case strings.HasPrefix(e.holder, terraformHolder):
		manager = "a resource of a Terraform configuration"
	}
	if e.Stored {
		return fmt.Sprintf("the release %s is now managed by %s", e.ID, manager)
	}
	return fmt.Sprintf("the release %s already exists, and is managed by %s", e.ID, manager)
}
