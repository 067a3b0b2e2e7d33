package release

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/hooks"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/outputs"
)

// Plan is what a Create or an Update will do. It rests on the state and the inputs alone.
type Plan struct {
	// Changes has a line for each object that is created, changed, pruned, run or awaited. It is safe to print.
	Changes []string
	// Partial says that some texts are not known yet. Changes then lacks their objects, and all prunes, and Members is nil.
	Partial bool
	// Members are the objects after a run that succeeds.
	Members []PlannedMember

	stored, planned Resource
	before, after   contents.Contents
	writes          bool
	// mentioned has the manifests that Changes names, and pruned the objects that it says will go.
	mentioned map[*contents.Object]bool
	pruned    map[await.Ref]bool
}

// PlannedMember is a [Member], as far as a plan can tell.
type PlannedMember struct {
	Member
	// New says that only Key, Ref.APIVersion and Ref.Kind are known, and MayMove that the Addresses are not.
	New, MayMove bool
}

// NewPlan compares a planned release with the stored one, which is zero for a Create.
func NewPlan(stored, planned Resource) (Plan, error) {
	after, err := planned.contents()
	if err == nil && len(after.Objects)+after.Unknown == 0 {
		err = errors.New("manifests gives no objects, and a release needs at least one")
	}
	if err != nil {
		return Plan{}, err
	}
	p := Plan{
		Partial: after.Unknown > 0, stored: stored, planned: planned, before: stored.earlierContents(), after: after,
		mentioned: map[*contents.Object]bool{}, pruned: map[await.Ref]bool{},
	}
	p.writes = needsApply(stored, planned, p.before, after)

	members := map[*contents.Object]Member{}
	var prunes []string
	for _, m := range stored.Record.Members {
		o := after.Find(m.Ref)
		if o == nil && !p.Partial {
			prunes, p.pruned[objectKey(m.Ref)] = append(prunes, "prune "+p.nameOf(m)), true
		}
		members[o] = m
	}
	for _, o := range after.Objects {
		var line string
		if o.Lasts() {
			line = p.addMember(o, members[o])
		} else if p.writes {
			line = p.describeTransient(o)
		}
		if line != "" {
			p.Changes, p.mentioned[o] = append(p.Changes, line), true
		}
	}
	p.Changes = append(p.Changes, prunes...)
	if p.Partial {
		p.Members = nil
	}
	switch {
	case stored.Record.Imported && len(stored.Texts) == 0:
		p.Changes = append(p.Changes, "apply the imported objects from their manifests, and await them")
	case p.Changes == nil && p.writes && !p.Partial:
		p.Changes = []string{"apply all objects again, and await them"}
	case p.Changes == nil && !p.Partial:
		p.Changes = []string{"await all objects again"}
	}
	p.Changes = redactorOf(p.before, after).Lines(p.Changes)
	return p, nil
}

// nameOf names a stored object as its manifest did.
func (p *Plan) nameOf(m Member) string {
	o := p.before.Find(m.Ref)
	if o == nil {
		return m.String()
	}
	return o.String()
}

// change compares a manifest with the stored one, if there is one.
func (p *Plan) change(o *contents.Object) (_ contents.Difference, existed bool) {
	earlier := p.before.Earlier(o)
	if earlier == nil {
		return nil, false
	}
	return contents.Compare(earlier, o), true
}

// addMember notes an object that lasts, and returns what happens to it, or "". stored is zero if the release lacks it.
func (p *Plan) addMember(o *contents.Object, stored Member) string {
	difference, existed := p.change(o)
	m := PlannedMember{Member: stored, New: stored.Key == "" || stored.State == missing}
	m.Key, m.APIVersion, m.Kind, m.State = p.after.Key(o), o.GetAPIVersion(), o.GetKind(), Ready
	m.MayMove = m.New || !existed || !difference.OnlyLabels() || stored.State != Ready || stored.Addresses == nil && outputs.IsBalanced(o.Unstructured)
	p.Members = append(p.Members, m)

	switch {
	case m.New:
		return "create " + o.String()
	case difference != nil && stored.Drift != "":
		return fmt.Sprintf("update %s: %s; also, %s", o, difference, stored.Drift)
	case difference != nil:
		return fmt.Sprintf("update %s: %s", o, difference)
	case stored.Drift != "":
		return fmt.Sprintf("repair %s: %s", o, stored.Drift)
	case stored.State != Ready:
		return fmt.Sprintf("await %s: it was last seen as %s", o, stored.State)
	}
	return ""
}

// describeTransient is for a hook, or an object whose name is generated. The many hooks that only give a Job its rights are left out, unless they change.
func (p *Plan) describeTransient(o *contents.Object) string {
	if !o.Hook.IsHook() {
		return "create " + o.String()
	}
	record := p.stored.Record
	installs := record.Manager == "" && !record.Imported
	var events []string
	for _, event := range o.Hook.Events {
		forInstall, forUpgrade := event == hooks.PreInstall || event == hooks.PostInstall, event == hooks.PreUpgrade || event == hooks.PostUpgrade
		if forInstall && installs || forUpgrade && (!installs || p.planned.TakeOwnership) {
			events = append(events, string(event))
		}
	}
	difference, existed := p.change(o)
	line := fmt.Sprintf("run the %s hook %s", strings.Join(events, ","), o)
	switch {
	case events == nil || p.planned.NoHooks:
	case difference != nil:
		return line + ": " + difference.String()
	case !existed || o.RunsToAnEnd():
		return line
	}
	return ""
}
