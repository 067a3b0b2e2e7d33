package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/release"
)

// keyManifests is a release's list of texts. Check makes the list secret, and leaves marked within it the texts that the program marked.
const keyManifests = "manifests"

// releases handles kubeawait:index:Release.
type releases struct {
	config  *config
	program *program
}

// textsOf leaves out a null, which is how a program writes an optional item.
func textsOf(inputs resource.PropertyMap) (texts []contents.Text) {
	list := revealed(inputs[keyManifests])
	if list.IsComputed() {
		return []contents.Text{{Unknown: true}}
	}
	if !list.IsArray() {
		return nil
	}
	for i, item := range list.ArrayValue() {
		if !revealed(item).IsNull() {
			texts = append(texts, contents.Text{Index: i, Content: text(item), Unknown: item.ContainsUnknowns(), Secret: item.IsSecret()})
		}
	}
	return texts
}

// planned converts new inputs. The namespace is that of a release whose inputs name none.
func (r releases) planned(inputs resource.PropertyMap, namespace string) release.Resource {
	if inputs.HasValue("namespace") {
		namespace = text(inputs["namespace"])
	}
	return release.Resource{
		ID: release.ID{Namespace: namespace, Name: text(inputs["name"])}, Texts: textsOf(inputs), Settings: settingsIn(inputs),
		FieldManager: r.config.either(inputs, "fieldManager"), Force: r.config.either(inputs, "forceConflicts") == "true",
		TakeOwnership: text(inputs["takeOwnership"]) == "true", CreateNamespace: text(inputs["createNamespace"]) == "true",
		NoHooks: text(inputs["noHooks"]) == "true", NoCheck: r.config.skipsCheck(inputs),
	}
}

// stored converts a state, which is zero for a release that is yet to be created.
func (r releases) stored(s state) release.Resource {
	if s.record == nil {
		return release.Resource{}
	}
	stored := r.planned(s.inputs, "")
	stored.ID, _ = release.ParseID(s.manyID) // decodeState has checked it
	stored.Record, stored.FieldManager = *s.record, cmp.Or(s.record.Manager, stored.FieldManager)
	return stored
}

// created converts the inputs of a Create.
func (r releases) created(op operation, namespace string) release.Resource {
	planned := r.planned(op.inputs, namespace)
	planned.Predecessors = r.program.predecessorsOf(op.urn)
	return planned
}

func (r releases) state(id release.ID, inputs resource.PropertyMap, record *release.Record) state {
	return state{manyID: id.String(), inputs: inputs, record: record, cluster: r.config.clusterID(), confirmed: record.Confirmed, waitFailed: record.NeedsRun()}
}

func (r releases) create(ctx context.Context, op operation) (*rpc.CreateResponse, error) {
	planned := r.created(op, op.cluster.Client.Namespace)
	outcome, err := release.Create(ctx, op.cluster, planned)
	err = r.withAdvice(op, err)
	if outcome.Record == nil {
		return nil, op.Failed(err)
	}
	now := r.state(planned.ID, op.inputs, outcome.Record)
	return op.Created(now.id(), now.outputs(), toStore(op, now, err))
}

func (r releases) update(ctx context.Context, op operation) (*rpc.UpdateResponse, error) {
	stored := r.stored(op.old)
	outcome, err := release.Update(ctx, op.cluster, stored, r.planned(op.inputs, stored.Namespace))
	err = r.withAdvice(op, err)
	if outcome.Record == nil {
		return nil, op.Failed(err)
	}
	now := r.state(stored.ID, op.old.inputs, outcome.Record)
	if outcome.Written {
		now.inputs = op.inputs
	}
	return op.Updated(now.id(), now.outputs(), toStore(op, now, err))
}

// toStore returns the error for Pulumi to keep in the state, in clear. Of a text that the program
// has marked secret, a message may show a name or an image. So such an error goes only into the run's diagnostics.
func toStore(op operation, now state, err error) error {
	if err == nil || !slices.ContainsFunc(textsOf(op.inputs), func(text contents.Text) bool { return text.Secret }) {
		return err
	}
	op.showFailure(err)
	return fmt.Errorf("the release %s is not ready; the diagnostics of its last update say why", now.id())
}

// read refreshes a resource or, if there is no stored state, imports one. An inventory holds no manifests, so those are empty.
func (r releases) read(ctx context.Context, op operation) (*rpc.ReadResponse, error) {
	if !op.old.stored {
		op.old.inputs = nil
	}
	stored, inputs := r.stored(op.old), op.old.inputs
	found, err := release.Read(ctx, op.cluster, stored)
	if found.Record == nil || err != nil {
		return &rpc.ReadResponse{}, op.Failed(err) // an empty response says that the release is gone
	}
	if !op.old.stored {
		inputs = resource.NewPropertyMapFromMap(map[string]any{"name": stored.Name, "namespace": stored.Namespace, keyManifests: []any{}})
	}
	if found.Problems != nil {
		op.Warn("the release is not ready, or has drifted:\n  " + strings.Join(found.Problems, "\n  "))
	}
	now := r.state(stored.ID, inputs, found.Record)
	if len(stored.Texts) == 0 { // there is nothing to apply until the program gives the manifests
		now.waitFailed = false
	}
	return op.Refreshed(now.id(), now.inputs, now.outputs(), nil)
}

func (r releases) exists(ctx context.Context, op operation) (bool, error) {
	return release.Exists(ctx, op.cluster, r.stored(op.old))
}

func (r releases) delete(ctx context.Context, op operation) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, op.Failed(op.firstFailure(release.Delete(ctx, op.cluster, r.stored(op.old))))
}

// withAdvice adds what a Pulumi user can do about a release that another stack or program manages.
func (r releases) withAdvice(op operation, err error) error {
	var held *release.HeldError
	if !errors.As(err, &held) {
		return op.firstFailure(err)
	}
	urn := resource.URN(op.urn)
	command := importCommand(r.config.urn, urn, held.ID.String(), "--generate-code=false") // the code would spell out any texts in the state
	if held.Stored {
		return fmt.Errorf("%w; to leave it there, remove this resource; to take it back, run: %s && %s", err, forgetCommand(urn), command)
	}
	return fmt.Errorf("%w; to rename a resource, use the option aliases; to replace one, set deleteBeforeReplace; "+
		"to manage the release here, run: %s", err, command)
}
