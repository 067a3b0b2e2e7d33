package server

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// replacement is the part of a change that cannot be made in place, as property paths.
type replacement struct {
	paths []string
	// undecided are not known yet. They are planned as an update: Pulumi also sends
	// unknowns in a real run, to ask what it must delete ahead of a replaced dependency.
	undecided []string
	// deleteFirst says that the new object has the name of the old.
	deleteFirst bool
	// refusal stops the run, where a replacement is unlikely to be meant.
	refusal error
	// onlyOnRequest is for a replacement that would put stored data at risk. It fails the
	// update and not the diff, so that the program can still ask for the replacement.
	onlyOnRequest error
}

var diffKinds = map[plugin.DiffKind]rpc.PropertyDiff_Kind{
	plugin.DiffAdd: rpc.PropertyDiff_ADD, plugin.DiffAddReplace: rpc.PropertyDiff_ADD_REPLACE,
	plugin.DiffDelete: rpc.PropertyDiff_DELETE, plugin.DiffDeleteReplace: rpc.PropertyDiff_DELETE_REPLACE,
	plugin.DiffUpdate: rpc.PropertyDiff_UPDATE, plugin.DiffUpdateReplace: rpc.PropertyDiff_UPDATE_REPLACE,
}

func (s *server) Diff(ctx context.Context, req *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	h, err := s.handler(req.GetUrn())
	old, stateErr := decodeState(req.GetUrn(), req.GetId(), req.GetOlds())
	news, decodeErr := pulumi.Decode(req.GetNews())
	if err := errors.Join(err, stateErr, decodeErr); err != nil {
		return nil, err
	}
	if len(old.inputs) == 0 && s.config.Load().properties.ContainsUnknowns() { // an import that a preview could not read
		return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}, nil
	}
	if err := s.refuseOtherCluster(ctx, h, req.GetUrn(), old, false); err != nil {
		return nil, err
	}
	s.program.noteDiffed(req.GetUrn(), old)
	// The live object repeats the manifest, so it must be stored again if it is in clear.
	exposed := news["manifest"].ContainsSecrets() && old.object.IsObject()
	// Until our first write, an imported object's former release would still prune it.
	inRelease := old.imported && object.OtherOwner(host, toObject(old.object)) != ""
	parseIgnored(req.GetIgnoreChanges()).reset(old.inputs, news)
	replace := h.replaces(old, news)
	if replace.refusal != nil {
		return nil, replace.refusal
	}
	if len(replace.undecided) > 0 && len(replace.paths) == 0 {
		_, op := s.adapter.Begin(ctx, req.GetUrn(), 0, news)
		op.Warn("not known yet: " + strings.Join(replace.undecided, ", ") + "; a new value there replaces the resource")
		op.End()
	}

	changes := diffInputs(old.inputs, news)
	response := &rpc.DiffResponse{
		Changes: rpc.DiffResponse_DIFF_NONE, DeleteBeforeReplace: replace.deleteFirst,
		HasDetailedDiff: true, DetailedDiff: map[string]*rpc.PropertyDiff{},
	}
	if changes != nil || len(replace.paths) > 0 || old.waitFailed || exposed || inRelease {
		response.Changes = rpc.DiffResponse_DIFF_SOME
	} else {
		h.noteUnchanged(req.GetUrn(), old)
	}
	for _, key := range changes.ChangedKeys() {
		response.Diffs = append(response.Diffs, string(key))
	}
	for path, change := range plugin.NewDetailedDiffFromObjectDiff(changes, false) {
		if slices.ContainsFunc(replace.paths, func(fixed string) bool { return within(path, fixed) || within(fixed, path) }) {
			change = change.ToReplace()
		}
		response.DetailedDiff[path] = &rpc.PropertyDiff{Kind: diffKinds[change.Kind]}
	}
	for _, path := range replace.paths {
		key, _, _ := strings.Cut(path, ".")
		if !slices.Contains(response.Replaces, key) {
			response.Replaces = append(response.Replaces, key)
		}
	}
	return response, nil
}

// diffInputs compares the inputs that the outputs echo with new ones. Keys that begin with
// two underscores are Pulumi's own at the top level only: below it they are the user's data.
func diffInputs(echoed, news resource.PropertyMap) *resource.ObjectDiff {
	before := withoutExtraSecrecy(resource.NewObjectProperty(echoed), resource.NewObjectProperty(news)).ObjectValue()
	after := news.Copy()
	isPulumis := func(key resource.PropertyKey, _ resource.PropertyValue) bool {
		return resource.IsInternalPropertyKey(key)
	}
	maps.DeleteFunc(before, isPulumis)
	maps.DeleteFunc(after, isPulumis)
	return before.Diff(after)
}

// withoutExtraSecrecy returns old, with now in the place of each secret that has now's value.
// The option additionalSecretOutputs makes an echoed input secret, which is no change. A
// value that is secret only in now stays one, since the state has it in clear.
func withoutExtraSecrecy(old, now resource.PropertyValue) resource.PropertyValue {
	switch {
	case old.IsSecret() && resource.NewPropertyValue(plain(old)).DeepEquals(resource.NewPropertyValue(plain(now))):
		return now
	case old.IsObject() && now.IsObject():
		fields := resource.PropertyMap{}
		for key, value := range old.ObjectValue() {
			fields[key] = withoutExtraSecrecy(value, now.ObjectValue()[key])
		}
		return resource.NewObjectProperty(fields)
	case old.IsArray() && now.IsArray():
		items := slices.Clone(old.ArrayValue())
		for i := range min(len(items), len(now.ArrayValue())) {
			items[i] = withoutExtraSecrecy(items[i], now.ArrayValue()[i])
		}
		return resource.NewArrayProperty(items)
	}
	return old
}

// within reports whether path is outer, or lies below it.
func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
