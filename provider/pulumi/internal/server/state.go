package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/release"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/wait"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

// stateVersion counts the layouts of the stored outputs; an optional output makes no new one.
// With a new one, decodeState must convert the older ones; tests/yaml/testdata keeps a stack of each.
const stateVersion = 1

// The outputs that echo no input. Pulumi does not display those with underscores.
const (
	keyObject     = "object"
	keyConfirmed  = "confirmed"
	keyObjects    = "objects"
	keyAddresses  = "addresses"
	keyRecord     = "__record"
	keyCluster    = "__cluster"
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
	// manyID is the ID of a release, or of a wait on many objects. These have no ref and no object.
	manyID    string
	addresses resource.PropertyValue
	// record is that of a release.
	record *release.Record
	// inputs are those that last reached the cluster. Pulumi's own copy is not: it
	// stays behind when an Update fails.
	inputs    resource.PropertyMap
	object    resource.PropertyValue
	confirmed bool
	// holder is this resource's entry in the object's annotations.
	holder string
	// cluster is where an Object or a Release was last seen. The states of 0.1.0 lack it.
	cluster clusterID
	// waitFailed makes each run wait again until one succeeds. A refresh does not clear it,
	// since a crashing pod can look healthy for a moment.
	waitFailed bool
	// imported says that the manifest was read from the cluster, and so has all the
	// server's defaults in it.
	imported bool
	// stored says that this provider wrote the state. In an import there is none, and in a get only what the program gave.
	stored bool
}

func decodeState(urn, id string, stored *structpb.Struct) (state, error) {
	s, err := stateOfID(urn, id)
	if err != nil {
		return state{}, err
	}
	outputs, err := pulumi.Decode(stored)
	if err != nil {
		return state{}, err
	}
	if version, _ := pulumi.Plain(outputs[keyVersion]).(float64); version > stateVersion {
		return state{}, fmt.Errorf("the state of %s has version %v, and this plugin reads up to %d: upgrade the plugin", id, version, stateVersion)
	}
	s.inputs, s.object, s.addresses, s.holder = outputs, outputs[keyObject], outputs[keyAddresses], text(outputs[keyHolder])
	s.confirmed, s.waitFailed = text(outputs[keyConfirmed]) == "true", text(outputs[keyWaitFailed]) == "true"
	s.imported, s.stored = text(outputs[keyImported]) == "true", outputs.HasValue(keyVersion)
	s.cluster = decodeClusterID(outputs[keyCluster])
	if s.record != nil && outputs.HasValue(keyRecord) {
		if err := json.Unmarshal([]byte(text(outputs[keyRecord])), s.record); err != nil {
			return state{}, fmt.Errorf("the state of %s is damaged: %w", id, err)
		}
	}
	if outputs.HasValue(keyReadSecretData) {
		delete(outputs, keySecretData)
	}
	for _, key := range waitIdentity {
		if s.manyID != "" && text(outputs[key]) == "" {
			delete(outputs, key)
		}
	}
	for _, key := range []resource.PropertyKey{
		keyReadSecretData, keyObject, keyObjects, keyAddresses, keyRecord, keyCluster, keyConfirmed, keyVersion, keyHolder, keyWaitFailed, keyImported,
	} {
		delete(outputs, key)
	}
	return s, nil
}

func stateOfID(urn, id string) (s state, err error) {
	var typ tokens.Type
	if resource.URN(urn).IsValid() {
		typ = resource.URN(urn).Type()
	}
	switch {
	case typ == releaseType:
		_, err = release.ParseID(id)
		s.manyID, s.record = id, &release.Record{}
	case typ == waitType && wait.NamespaceOfMany(id) != "":
		s.manyID = id
	default:
		s.ref, err = apply.ParseID(id)
	}
	return s, err
}

// waitIdentity has the outputs that a Wait always has. One on many objects leaves empty those that it is not given.
var waitIdentity = []resource.PropertyKey{"apiVersion", "kind", "name"}

func (s state) outputs() resource.PropertyMap {
	outputs := resource.NewPropertyMapFromMap(map[string]any{
		keyConfirmed: s.confirmed, keyVersion: stateVersion, keyWaitFailed: s.waitFailed, keyImported: s.imported,
	})
	maps.Copy(outputs, s.inputs)
	if s.cluster != (clusterID{}) {
		outputs[keyCluster] = s.cluster.value()
	}
	switch {
	case s.record != nil:
		record, _ := json.Marshal(s.record) // bools and strings always marshal
		outputs[keyRecord], outputs[keyObjects] = resource.NewStringProperty(string(record)), objectsValue(s.record.Members)
		outputs[keyAddresses] = resource.NewPropertyValue(s.record.Addresses())
		return outputs
	case s.manyID != "":
		outputs[keyObject], outputs[keyAddresses] = resource.NewObjectProperty(resource.PropertyMap{}), s.addresses
		fillWaitIdentity(outputs)
		return outputs
	}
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

func fillWaitIdentity(outputs resource.PropertyMap) {
	for _, key := range waitIdentity {
		if !outputs.HasValue(key) {
			outputs[key] = resource.NewStringProperty("")
		}
	}
}

func objectsValue(members []release.Member) resource.PropertyValue {
	objects := map[string]any{}
	for _, m := range members {
		objects[m.Key] = map[string]any{"apiVersion": m.APIVersion, "kind": m.Kind, "namespace": m.Namespace, "name": m.Name, "state": m.State}
	}
	return resource.NewPropertyValue(objects)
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
func (s state) id() string { return cmp.Or(s.manyID, apply.ID(s.ref)) }
