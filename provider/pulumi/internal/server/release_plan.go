package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/release"
)

// check makes the texts secret, which also keeps them out of a preview. It needs no cluster.
func (r releases) check(news resource.PropertyMap) failures {
	f := checkProperties(news, releaseProperties(), "name", keyManifests)
	given := news[keyManifests]
	list := revealed(given)
	isText := func(item resource.PropertyValue) bool {
		return revealed(item).IsString() || revealed(item).IsComputed() || revealed(item).IsNull()
	}
	switch {
	case !list.HasValue() || list.IsComputed():
	case !list.IsArray() || slices.ContainsFunc(list.ArrayValue(), func(item resource.PropertyValue) bool { return !isText(item) }):
		f.add(keyManifests, "want a list of YAML or JSON texts; for a file, use fn::readFile, and for a map, fn::toJSON")
		return f
	case len(list.ArrayValue()) > 0:
		items := slices.Clone(list.ArrayValue())
		for i := range items {
			if given.IsSecret() {
				items[i] = hide(items[i])
			}
		}
		news[keyManifests] = hide(resource.NewArrayProperty(items))
	}
	for _, problem := range r.planned(news, "").Problems() {
		f.add(problem.Field, problem.Reason)
	}
	return f
}

// replaces creates the new release first. That takes over the objects which the two share, so they stay.
func (r releases) replaces(old state, news resource.PropertyMap) (found replacement) {
	stored := r.stored(old)
	named := old.inputs.HasValue("namespace") && !stored.Record.Imported
	planned := r.planned(news, r.config.namespaceAfter(await.Ref{Namespace: stored.Namespace}, named))
	for _, part := range [][3]string{{"name", stored.Name, planned.Name}, {"namespace", stored.Namespace, planned.Namespace}} {
		switch key, before, after := part[0], part[1], part[2]; {
		case after == "":
			found.undecided = append(found.undecided, key)
		case after != before:
			found.paths = append(found.paths, key)
		}
	}
	if stored.Record.Imported && !news.HasValue("namespace") && planned.Namespace != stored.Namespace {
		found.refusal = fmt.Errorf("the release %s was imported from another namespace than the provider's: set namespace to %s to keep it", stored, stored.Namespace)
	}
	return found
}

func (r releases) noteUnchanged(_ string, stored state) {
	if client, err := r.config.connect(); err == nil {
		release.NoteUnchanged(client, r.stored(stored))
	}
}

// preview lists the changes in a message, since a diff can only say that the secret texts differ.
func (r releases) preview(ctx context.Context, op operation) (resource.PropertyMap, error) {
	stored := r.stored(op.old)
	namespace := stored.Namespace
	if op.cluster.Client != nil {
		namespace = cmp.Or(namespace, op.cluster.Client.Namespace)
	}
	planned := r.created(op, namespace)
	planned.Namespace, planned.Name = cmp.Or(planned.Namespace, stored.Namespace), cmp.Or(planned.Name, stored.Name)
	plan, err := release.NewPlan(stored, planned)
	if err != nil {
		return nil, op.Failed(err)
	}
	lines := plan.Changes
	if plan.Partial {
		lines = append(slices.Clip(lines), "apply the texts that are not known yet, and prune what the release then no longer holds")
	}
	op.Info("changes to the release:\n  " + strings.Join(lines, "\n  "))
	if op.cluster.Client != nil {
		err = op.firstFailure(release.Check(ctx, op.cluster, plan))
	}
	outputs := op.inputs.Copy()
	outputs[keyObjects], outputs[keyAddresses], outputs[keyConfirmed] = computed, computed, computed
	return outputs, op.Failed(adviseNoCheck(err))
}
