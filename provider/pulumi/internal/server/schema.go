package server

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"maps"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/help"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// property is an entry of a Pulumi package schema.
type property struct {
	Type        string                       `json:"type,omitempty"`
	Ref         string                       `json:"$ref,omitempty"`
	Members     *property                    `json:"additionalProperties,omitempty"`
	Items       *property                    `json:"items,omitempty"`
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
		description := fmt.Sprintf("The setting `kubeawait.io/%s`: %s\n\nValues: %s", s.Name, s.Help, help.Values(s))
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
		"fieldManager":   {Type: "string", Description: help.FieldManager},
		"forceConflicts": {Type: "boolean", Description: help.ForceConflicts},
		"noCheck":        {Type: "boolean", Description: help.NoCheck},
	})
}

func configProperties() map[string]property {
	return with(writeProperties(), map[string]property{
		"kubeconfig": {Type: "string", Secret: true, Description: "A kubeconfig's path or its contents. The default is `KUBECONFIG`, then `~/.kube/config`, then the pod's service account."},
		"rules":      {Type: "string", Description: help.Rules},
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

// releaseProperties does not call manifests secret: Check marks them, and so can tell which texts the program has marked.
func releaseProperties() map[string]property {
	return with(writeProperties(), map[string]property{
		"name":            {Type: "string", Description: help.ReleaseName},
		"namespace":       {Type: "string", Description: help.ReleaseNamespace},
		keyManifests:      {Type: "array", Items: &property{Type: "string"}, Description: help.Manifests},
		"takeOwnership":   {Type: "boolean", Description: help.TakeOwnership},
		"createNamespace": {Type: "boolean", Description: help.CreateNamespace},
		"noHooks":         {Type: "boolean", Description: help.NoHooks},
	})
}

func waitProperties() map[string]property {
	return with(settingProperties(), map[string]property{
		"apiVersion":  {Type: "string", Description: help.APIVersion},
		"kind":        {Type: "string", Description: help.Kind},
		"namespace":   {Type: "string", Description: help.WaitNamespace},
		"name":        {Type: "string", Description: help.WaitName},
		"selector":    {Type: "string", Description: help.Selector},
		"helmRelease": {Type: "string", Description: help.HelmRelease},
		"triggers":    {Ref: anyType, Description: help.Triggers},
	})
}

var (
	confirmedProperty = property{Type: "boolean", Description: help.Confirmed}
	addressesProperty = property{Type: "object", Members: &property{Type: "array", Items: &property{Type: "string"}}, Description: help.Addresses}
)

// objectOutputs returns the inputs, with the outputs of a resource for one object.
func objectOutputs(inputs map[string]property) map[string]property {
	return with(inputs, map[string]property{
		keySecretData: secretDataProperty,
		keyConfirmed:  confirmedProperty,
		keyObject: {
			Ref: anyType, Description: "The live object, with its status: after a wait, the version that met the rule. It is empty after a wait on many.",
			Language: map[string]map[string]string{"csharp": {"name": "LiveObject"}}, // C# forbids a member with its class's name
		},
	})
}

func resourceSchemas() map[string]resourceSchema {
	return map[string]resourceSchema{
		objectType: {
			Description:     "Writes an object by server-side apply, and waits until it is ready." + example("object"),
			InputProperties: objectProperties(), RequiredInputs: []string{"manifest"},
			Properties: objectOutputs(objectProperties()), Required: []string{keyObject, keyConfirmed, "manifest"},
		},
		releaseType: {
			Description:     help.Release + example("release"),
			InputProperties: releaseProperties(), RequiredInputs: []string{"name", keyManifests},
			Properties: with(releaseProperties(), map[string]property{
				keyObjects:   {Type: "object", Members: &property{Ref: "#/types/" + memberType}, Description: help.Objects},
				keyAddresses: addressesProperty, keyConfirmed: confirmedProperty,
			}),
			Required: []string{keyObjects, keyAddresses, keyConfirmed, "name", keyManifests},
		},
		waitType: {
			Description:     help.Wait + example("wait"),
			InputProperties: waitProperties(),
			Properties:      with(objectOutputs(waitProperties()), map[string]property{keyAddresses: addressesProperty}),
			Required:        []string{keyObject, keyConfirmed, "apiVersion", "kind", "name"},
		},
	}
}

//go:embed examples
var examples embed.FS

// example returns the part of a resource's description that Pulumi's registry shows as its usage.
func example(name string) string {
	text, _ := examples.ReadFile("examples/" + name + ".md") // it is embedded
	return "\n\n" + string(text)
}

const memberType = "kubeawait:index:ReleaseObject"

func memberSchema() map[string]any {
	return map[string]any{
		"type": "object", "description": "One object of a release.", "required": []string{"apiVersion", "kind", "namespace", "name", "state"},
		"properties": map[string]property{
			"apiVersion": {Type: "string", Description: "Its API version."},
			"kind":       {Type: "string", Description: "Its kind."},
			"namespace":  {Type: "string", Description: "Its namespace, which is empty for a cluster-wide kind."},
			"name":       {Type: "string", Description: "Its name."},
			"state":      {Type: "string", Description: help.State},
		},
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
		"types":       map[string]any{memberType: memberSchema()},
		"resources":   resourceSchemas(),
	})
	return &rpc.GetSchemaResponse{Schema: string(schema)}, err
}
