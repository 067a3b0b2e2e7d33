package provider

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnUpgradeKeepsTheStatusAsItIs(t *testing.T) {
	const stored = `{"object": {
		"value": {"kind": "Pod", "metadata": {"name": "a"}, "spec": "hunter22", "status": {"lastProbeTime": null}},
		"type": ["object", {"kind": "string", "metadata": ["object", {"name": "string"}], "spec": "string", "status": ["object", {"lastProbeTime": "string"}]}]}}`
	server := New("0.0.0")
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	require.NoError(t, err)
	response, err := server.UpgradeResourceState(t.Context(), &tfprotov6.UpgradeResourceStateRequest{
		TypeName: "kubeawait_wait", Version: 1, RawState: &tfprotov6.RawState{JSON: []byte(stored)},
	})
	require.NoError(t, err)
	require.Empty(t, response.Diagnostics)
	upgraded, err := response.UpgradedState.Unmarshal(schemas.ResourceSchemas["kubeawait_wait"].ValueType())
	require.NoError(t, err)
	object, live := attributesOf(attributesOf(upgraded)["object"]), attributesOf(attributesOf(upgraded)["live"])
	assert.Equal(t, "hunter22", live.text("spec"))
	assert.NotContains(t, object, "spec")
	assert.Contains(t, attributesOf(object["status"]), "lastProbeTime")
}
