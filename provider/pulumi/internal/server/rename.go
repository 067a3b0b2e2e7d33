package server

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// program is what this run has shown of the resources that stay. A Delete is not told
// whether it is part of a destroy, but only a run of the program checks its resources,
// and it does so before it deletes any.
type program struct {
	mu      sync.Mutex
	checked map[string]bool
	// unchanged holds, by claim, the resources that stay and that this run does not write.
	unchanged map[string]state
}

func (p *program) noteChecked(urn string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.checked == nil {
		p.checked, p.unchanged = map[string]bool{}, map[string]state{}
	}
	p.checked[urn] = true
}

func (p *program) noteUnchanged(urn string, stored state) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.checked[urn] && stored.claim != "" { // a refresh also asks for a diff
		p.unchanged[stored.claim] = state{ref: stored.ref, inputs: stored.inputs, claim: stored.claim}
	}
}

// unchangedHolder returns a resource that holds a live object, and that this run leaves as it is.
func (p *program) unchangedHolder(live *unstructured.Unstructured) (state, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, claim := range holders(live) {
		stored, found := p.unchanged[claim]
		if found {
			return stored, true
		}
	}
	return state{}, false
}

// mayLeave refuses to leave an object to another resource while it has the wrong manifest,
// as it does when a rename is reverted. To Pulumi that resource is unchanged, so the run
// would succeed with a cluster that is not what the program says.
func (o objects) mayLeave(ctx context.Context, cluster *cluster, old state, live *unstructured.Unstructured) error {
	if live.GetAnnotations()[claimAnnotation] != old.claim {
		return nil
	}
	other, stays := o.program.unchangedHolder(live)
	if stays {
		drift, err := cluster.Drift(ctx, other.manifest(), o.writeOptions(other.inputs, other.ref.Namespace))
		if err != nil {
			return err
		}
		if drifted(drift) {
			return fmt.Errorf("%s also belongs to a resource that stays, but has this one's manifest: "+
				"run pulumi up --refresh to have the other write it again", old.ref)
		}
	}
	if !old.waitFailed {
		return nil
	}
	valid := live.DeepCopy()
	lifecycle.DropInvalidSettings(valid)
	look, err := cluster.Waiter().Read(ctx, valid, o.options(old.inputs)...)
	if err == nil && look.Err() != nil {
		return fmt.Errorf("%s also belongs to another resource, but has this one's manifest and is not ready: "+
			"run pulumi up --refresh to have the other write it again, or repeat a destroy", old.ref)
	}
	return err
}
