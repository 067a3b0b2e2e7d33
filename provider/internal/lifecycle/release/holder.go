package release

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

const (
	pulumiHolder    = "pulumi-"
	terraformHolder = "terraform-"
	// notStored holds a release while Terraform creates it. After a failure the state lacks the
	// resource, since Terraform would destroy a tainted one, and the next Create recognises its own attempt by this.
	notStored = terraformHolder + "not-in-the-state"
)

// Predecessor is a stored release that Pulumi replaces. It creates the new one first, and deletes this one afterwards.
type Predecessor struct {
	// Release is its ID.
	Release string `json:"release"`
	Holder  string `json:"holder"`
}

// newHolder returns a [Record.Holder].
func newHolder(h lifecycle.Host) string {
	if h.DropsFailedCreate {
		return terraformHolder + rand.Text()
	}
	return pulumiHolder + rand.Text()
}

// mayAdopt reports whether a Create may go on with a release that exists. That must be a predecessor's, or come from a failed attempt
// that Terraform has not stored. Another configuration's attempt looks just the same, so the two must also have an object in common.
func mayAdopt(ctx context.Context, op lifecycle.Operation, found *apply.Release, r Resource, held contents.Contents) (bool, error) {
	if slices.Contains(r.Predecessors, Predecessor{r.String(), found.Holder}) {
		return true, nil
	}
	if !op.Client.Host.DropsFailedCreate || found.Holder != notStored {
		return false, nil
	}
	report, err := op.Client.Cluster.Status(ctx, nil, statusOptions(op, r, held))
	if len(report.Items) == 0 {
		return false, err
	}
	return slices.ContainsFunc(report.Items, func(item apply.Item) bool { return item.Ref.Kind != "Namespace" && held.Find(item.Ref) != nil }), nil
}

// refuseExisting returns a [HeldError] unless a Create may apply the release. It also reports whether the release exists.
func refuseExisting(ctx context.Context, op lifecycle.Operation, r Resource, held contents.Contents) (exists bool, _ error) {
	found, err := op.Client.Cluster.GetRelease(ctx, r.Namespace, r.Name)
	if err != nil || found == nil || found.Deleted {
		return false, err
	}
	adopts, err := mayAdopt(ctx, op, found, r, held)
	if err == nil && !adopts {
		err = &HeldError{ID: r.ID, holder: found.Holder}
	}
	return true, err
}

// HeldError is the refusal to create or update a release that another stack or program manages.
type HeldError struct {
	ID ID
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
