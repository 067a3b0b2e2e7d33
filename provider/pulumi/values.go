package pulumi

import (
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/secret"
)

var wire = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, RejectAssets: true, PropagateNil: true}

// Decode reads the properties of a request, and keeps secrets and unknown values
// marked. Pulumi marks secrets only for a provider whose Configure sets AcceptSecrets.
func Decode(properties *structpb.Struct) (resource.PropertyMap, error) {
	return plugin.UnmarshalProperties(properties, wire)
}

// Encode is the reverse of [Decode].
func Encode(properties resource.PropertyMap) (*structpb.Struct, error) {
	return plugin.MarshalProperties(properties, wire)
}

// Plain returns a value as JSON data, with its secrets revealed. Its numbers are
// float64, and a value that a preview does not know yet is nil.
func Plain(value resource.PropertyValue) any {
	return value.MapRepl(nil, func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() {
			return Plain(v.SecretValue().Element), true
		}
		return nil, v.IsComputed()
	})
}

// Object returns a live object as an output. Pulumi does not know that the object
// repeats the inputs, so all of it is marked secret if any input is, and so is every
// Secret. Nil becomes null.
func (op *Operation) Object(live *unstructured.Unstructured) resource.PropertyValue {
	if live == nil {
		return resource.NewNullProperty()
	}
	value := resource.NewPropertyValue(live.Object)
	if op.secret || secret.Is(live) {
		return resource.MakeSecret(value)
	}
	return value
}
