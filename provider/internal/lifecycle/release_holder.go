package lifecycle

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/kubeawait/kubeawait/apply"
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

// mayAdopt reports whether a Create under a new holder may go on with a release that exists: one that
// an earlier attempt has made, or in Pulumi the resource that this one replaces.
func (h Host) mayAdopt(found *apply.Release, holder string) bool {
	if h.RecordsHolders {
		return strings.HasPrefix(found.Holder, holder[:strings.LastIndex(holder, "-")+1])
	}
	return found.Holder == notStored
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
	case strings.HasPrefix(e.holder, pulumiHolder):
		manager = "another resource of a Pulumi stack"
	case strings.HasPrefix(e.holder, terraformHolder):
		manager = "another resource of a Terraform configuration"
	}
	if e.Stored {
		return fmt.Sprintf("the release %s is now managed by %s", e.ID, manager)
	}
	return fmt.Sprintf("the release %s already exists, and is managed by %s", e.ID, manager)
}
