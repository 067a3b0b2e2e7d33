package server

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// property is an entry of a Pulumi package schema.
type property struct {
	Type        string                       `json:"type,omitempty"`
	Ref         string                       `json:"$ref,omitempty"`
	Members     *property                    `json:"additionalProperties,omitempty"`
	Description string                       `json:"description,omitempty"`
	Secret      bool                         `json:"secret,omitempty"`
	Language    map[string]map[string]string `json:"language,omitempty"`
}

type resourceSchema struct {
	Description     string              `json:"description"`
	InputProperties map[string]property `json:"inputProperties"`
	RequiredInputs  []string            `json:"requiredInputs,omitempty"`
	Properties      map[string]property `json:"properties,omitempty"`
	Required        []string            `json:"required,omitempty"`
}

const anyType = "pulumi.json#/Any"

var secretDataProperty = property{
	Type: "object", Members: &property{Type: "string"}, Secret: true,
	Description: "A Secret's values, as plain text. If it is not set, the output holds those in the cluster, except binary ones.",
}

// with adds properties to a map, and returns it.
func with(all, more map[string]property) map[string]property {
	maps.Copy(all, more)
	return all
}

func settingProperties() map[string]property {
	properties := map[string]property{}
	for _, s := range await.Settings() {
		description := fmt.Sprintf("The setting `kubeawait.io/%s`: %s\n\nValues: %s", s.Name, s.Help, s.Values)
		if s.Default != "" {
			description += "\n\nDefault: " + s.Default
		}
		spec := property{Type: "string", Description: description}
		if lifecycle.TakesList(s.Name) {
			spec = property{Ref: anyType, Description: description}
		}
		properties[string(settingKey(s.Name))] = spec
	}
	return properties
}

func writeProperties() map[string]property {
	return with(settingProperties(), map[string]property{
		"fieldManager":   {Type: "string", Description: "The manager that owns the written fields. The default is `kubeawait`."},
		"forceConflicts": {Type: "boolean", Description: "Whether to take over fields that another manager owns."},
	})
}

func configProperties() map[string]property {
	return with(writeProperties(), map[string]property{
		"kubeconfig": {Type: "string", Secret: true, Description: "A kubeconfig's path or its contents. The default is `KUBECONFIG`, then `~/.kube/config`, then the pod's service account."},
		"rules":      {Type: "string", Description: lifecycle.RulesHelp},
		"context":    {Type: "string", Description: "The kubeconfig's context to use. The default is its current one."},
		"namespace":  {Type: "string", Description: "The namespace of objects that name none. The default is the context's."},
	})
}

func objectProperties() map[string]property {
	return with(writeProperties(), map[string]property{
		"manifest":    {Ref: anyType, Description: "One Kubernetes object, as a map. As an output, the one last written."},
		keySecretData: secretDataProperty,
	})
}

func waitProperties() map[string]property {
	return with(settingProperties(), map[string]property{
		"apiVersion": {Type: "string", Description: "The object's API version, such as `apps/v1`."},
		"kind":       {Type: "string", Description: "The object's kind, such as `Deployment`."},
		"namespace":  {Type: "string", Description: "The object's namespace. The default is the provider's."},
		"name":       {Type: "string", Description: "The object's name."},
		"triggers":   {Ref: anyType, Description: "Any value. When it changes, the object is awaited again."},
	})
}

func describe(description string, inputs map[string]property, required ...string) resourceSchema {
	return resourceSchema{
		Description: description, InputProperties: inputs, RequiredInputs: required,
		Required: append([]string{keyObject, keyConfirmed}, required...),
		Properties: with(maps.Clone(inputs), map[string]property{
			keySecretData: secretDataProperty,
			keyConfirmed:  {Type: "boolean", Description: "Whether readiness rests on a controller's word, and not on silence or `skip`."},
			keyObject: {
				Ref: anyType, Description: "The live object, with its status: after a wait, the version that met the rule.",
				Language: map[string]map[string]string{"csharp": {"name": "LiveObject"}}, // C# forbids a member with its class's name
			},
		}),
	}
}

func (s *server) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	schema, err := json.Marshal(map[string]any{
		"name":        "kubeawait",
		"version":     s.version,
		"description": "Writes Kubernetes objects, and waits until their controllers have made the change true.",
		"license":     "Apache-2.0",
		"repository":  "https://github.com/kubeawait/kubeawait",
		"config":      map[string]any{"variables": configProperties()},
		"provider":    resourceSchema{Description: "A connection to one cluster, with defaults for its resources.", InputProperties: configProperties()},
		"resources": map[string]resourceSchema{
			objectType: describe("Writes an object by server-side apply, and waits until it is ready.", objectProperties(), "manifest"),
			waitType:   describe("Waits until an object that something else writes exists and is ready.", waitProperties(), "apiVersion", "kind", "name"),
		},
	})
	return &rpc.GetSchemaResponse{Schema: string(schema)}, err
}
