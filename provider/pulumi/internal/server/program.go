package server

import (
	"slices"
	"sync"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/release"
)

// program is what this run has shown of the resources that stay. A Delete is not told
// whether it is part of a destroy, but only a run of the program checks its resources,
// and it does so before it deletes any.
type program struct {
	checked   sync.Map // has each checked URN
	unchanged sync.Map // the state of each resource that stays and that this run does not write, by holder
	// predecessors has, by URN, a stored release and those that it was to replace. A Create is not given the old state.
	predecessors sync.Map
}

func (p *program) noteDiffed(urn string, stored state) {
	if stored.record != nil {
		p.predecessors.Store(urn, append(slices.Clip(stored.record.Predecessors), release.Predecessor{Release: stored.id(), Holder: stored.record.Holder}))
	}
}

func (p *program) predecessorsOf(urn string) []release.Predecessor {
	entry, _ := p.predecessors.Load(urn)
	all, _ := entry.([]release.Predecessor)
	return all
}

func (p *program) noteChecked(urn string) { p.checked.Store(urn, true) }

func (p *program) noteUnchanged(urn string, stored state) {
	if _, checked := p.checked.Load(urn); checked && stored.holder != "" { // a refresh also asks for a diff
		p.unchanged.Store(stored.holder, state{ref: stored.ref, inputs: stored.inputs, holder: stored.holder})
	}
}

func (p *program) unchangedResource(holder string) (state, bool) {
	entry, _ := p.unchanged.Load(holder)
	stored, found := entry.(state)
	return stored, found
}
