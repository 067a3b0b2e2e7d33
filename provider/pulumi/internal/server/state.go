package server

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// stateVersion counts the layouts of the stored outputs; an optional output makes no new one.
// With a new one, decodeState must convert the older ones; tests/yaml/testdata keeps a stack of each.
const stateVersion = 1

// The outputs that echo no input. Pulumi does not display those with underscores.
const (
	keyObject     = "object"
	keyConfirmed  = "confirmed"
	keyVersion    = "__stateVersion"
	keyHolder     = "__claim"
	keyWaitFailed = "__waitFailed"
	keyImported   = "__imported"
	// keyReadSecretData says that secretData is an output, and echoes no input.
	keyReadSecretData = "__readSecretData"
)

// state is a resource's stored outputs.
type state struct {
	// ref comes from the ID. It has no namespace if the kind is cluster-wide.
	ref await.Ref
	// inputs are those that last reached the cluster. Pulumi's own copy is not: it
	// stays behind when an Update fails.
	inputs    resource.PropertyMap
	object    resource.PropertyValue
	confirmed bool
	// holder is this resource's entry in the object's annotations.
	holder string
	// waitFailed makes each run wait again until one succeeds. A refresh does not clear it,
	// since a crashing pod can look healthy for a moment.
	waitFailed bool
	// imported says that the manifest was read from the cluster, and so has all the
	// server's defaults in it.
	imported bool
	// stored says that this provider wrote the state. In an import there is none, and in a get only what the program gave.
	stored bool
}

func decodeState(id string, stored *structpb.Struct) (state, error) {
	ref, err := apply.ParseID(id)
	if err != nil {
		return state{}, err
	}
	outputs, err := pulumi.Decode(stored)
	if err != nil {
		return state{}, err
	}
	if version, _ := pulumi.Plain(outputs[keyVersion]).(float64); version > stateVersion {
		return state{}, fmt.Errorf("the state of %s has version %v, and this plugin reads up to %d: upgrade the plugin", ref, version, stateVersion)
	}
	s := state{
		ref: ref, inputs: outputs, object: outputs[keyObject], holder: text(outputs[keyHolder]),
		confirmed: text(outputs[keyConfirmed]) == "true", waitFailed: text(outputs[keyWaitFailed]) == "true",
		imported: text(outputs[keyImported]) == "true", stored: outputs.HasValue(keyVersion),
	}
	if outputs.HasValue(keyReadSecretData) {
		delete(outputs, keySecretData)
	}
	for _, key := range []resource.PropertyKey{keyReadSecretData, keyObject, keyConfirmed, keyVersion, keyHolder, keyWaitFailed, keyImported} {
		delete(outputs, key)
	}
	return s, nil
}

func (s state) outputs() resource.PropertyMap {
	outputs := resource.NewPropertyMapFromMap(map[string]any{
		keyConfirmed: s.confirmed, keyVersion: stateVersion, keyWaitFailed: s.waitFailed, keyImported: s.imported,
	})
	maps.Copy(outputs, s.inputs)
	outputs[keyObject] = s.object
	if !s.inputs.HasValue(keySecretData) {
		data := secretDataOf(s.object)
		if data.HasValue() {
			outputs[keySecretData], outputs[keyReadSecretData] = data, resource.NewBoolProperty(true)
		}
	}
	if s.holder != "" {
		outputs[keyHolder] = resource.NewStringProperty(s.holder)
	}
	return outputs
}

// previewed returns the outputs of a write or wait that has yet to happen.
func previewed(news resource.PropertyMap) resource.PropertyMap {
	outputs := news.Copy()
	outputs[keyObject], outputs[keyConfirmed] = computed, computed
	kind := cmp.Or(text(news["kind"]), toObject(news["manifest"]).GetKind())
	if !news.HasValue(keySecretData) && (kind == "Secret" || kind == "" || kind == unknown) {
		outputs[keySecretData] = hide(computed)
	}
	return outputs
}

// id holds the whole reference, because an import is given nothing else.
func (s state) id() string { return apply.ID(s.ref) }
