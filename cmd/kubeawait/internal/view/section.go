package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubeawait/kubeawait/apply"
)

// The phases of a run, in their order.
const (
	preHooks = iota
	inWave
	// ordinary is for the objects of a run without waves.
	ordinary
	postHooks
	pruning
)

// section is a part of a run: the hooks of an event, a wave, or the prune.
type section struct {
	phase, wave int
	// events are those of its hooks.
	events string
}

func sectionOf(item apply.Item) section {
	switch {
	case strings.HasPrefix(item.Hook, "pre-"):
		return section{phase: preHooks, events: clean(item.Hook)}
	case item.Hook != "":
		return section{phase: postHooks, events: clean(item.Hook)}
	case item.Wave != nil:
		return section{phase: inWave, wave: *item.Wave}
	case item.Action == apply.Pruned:
		return section{phase: pruning}
	}
	return section{phase: ordinary}
}

func (s section) compare(other section) int {
	return cmp.Or(cmp.Compare(s.phase, other.phase), cmp.Compare(s.wave, other.wave), cmp.Compare(s.events, other.events))
}

func (s section) title() string {
	switch s.phase {
	case inWave:
		return fmt.Sprint("wave ", s.wave)
	case ordinary:
		return "objects"
	case pruning:
		return "prune"
	}
	return s.events + " hooks"
}
