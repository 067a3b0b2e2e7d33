package server

import (
	"context"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
)

// check marks a Secret's values in news. It needs no cluster, so a preview works before the cluster or the CRD exists.
func (objects) check(news resource.PropertyMap) failures {
	f := checkProperties(news, objectProperties(), "manifest")
	if news.HasValue(keySecretData) {
		news[keySecretData] = hide(news[keySecretData])
	}
	manifest, data := revealed(news["manifest"]), revealed(news[keySecretData])
	switch {
	case !manifest.HasValue() || manifest.IsComputed():
		return f
	case !manifest.IsObject():
		f.add("manifest", "want one object as a map with apiVersion, kind and metadata, not a list or text")
		return f
	case data.HasValue() && !data.IsComputed() && !data.IsObject():
		f.add(keySecretData, "want a map of strings")
	}
	news["manifest"] = hideSecretValues(news["manifest"])
	inputs := lifecycle.Inputs{Manifest: toObject(manifest), SecretDataField: keySecretData, Unknown: unknown}
	inputs.SecretData, _ = plain(data).(map[string]any)
	for _, problem := range inputs.Problems() {
		f.add(problem.Field, problem.Reason)
	}
	return f
}

func (o objects) replaces(old state, news resource.PropertyMap) replacement {
	if revealed(news["manifest"]).IsComputed() {
		return replacement{undecided: []string{"manifest"}}
	}
	before, after := manifestOf(old.inputs), manifestOf(news)
	// An imported manifest names its namespace whether or not the original did.
	namespace := o.config.namespaceAfter(old.ref, before.GetNamespace() != "" && !old.imported)
	change := apply.Change{Stored: old.ref, Old: before, New: after, Imported: old.imported, Namespace: namespace, Unknown: unknown}
	refusal := object.RefuseReplacement(change, o.config.connection(), "pulumi up --refresh")
	if refusal != nil {
		return replacement{deleteFirst: true, onlyOnRequest: fmt.Errorf("%s. %s\n\nTo replace the object all the same, %s, or "+
			"set the option deleteBeforeReplace and run pulumi up --replace with this resource's URN", refusal.Summary, refusal.Advice, refusal.Annotate)}
	}
	refusal = object.RefuseMove(change)
	if refusal != nil {
		return replacement{refusal: fmt.Errorf("%s. %s", refusal.Summary, refusal.Advice)}
	}
	found, hasSecretData := apply.Replaces(change), old.inputs.HasValue(keySecretData) || news.HasValue(keySecretData)
	inManifest := func(paths []string) (full []string) {
		for _, path := range paths {
			full = append(full, "manifest."+path)
			if hasSecretData && (within(path, "data") || within(path, "stringData")) {
				full = append(full, keySecretData)
			}
		}
		return full
	}
	// deleteFirst also holds for a replacement that the program asks for with replaceOnChanges.
	generated := after.GetName() == "" && after.GetGenerateName() != ""
	return replacement{paths: inManifest(found.Paths), undecided: inManifest(found.Undecided), deleteFirst: !found.Identity && !generated}
}

func (o objects) preview(ctx context.Context, op operation) (resource.PropertyMap, error) {
	var err error
	planned := o.resource(state{ref: op.old.ref, inputs: op.inputs, imported: op.old.imported})
	if op.cluster.Client != nil {
		op.cluster.Client.NotePlanned(true, planned.Manifest)
	}
	if op.cluster.Client != nil && !o.config.skipsCheck(op.inputs) {
		err = object.Check(ctx, op.cluster, planned, unknown)
	}
	return previewed(op.inputs), op.Failed(adviseNoCheck(err))
}

func (o objects) noteUnchanged(urn string, stored state) {
	o.program.noteUnchanged(urn, stored)
	manifest := toObject(stored.inputs["manifest"])
	if !lifecycle.IsCRD(manifest) {
		return
	}
	if client, err := o.config.connect(); err == nil {
		client.NotePlanned(false, manifest)
	}
}
