package terraform

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStateOfVersion1StillOpens(t *testing.T) {
	s := newStack(t, "kept-v1")
	s.copy("kept-v1.state.json", "terraform.tfstate")
	const defaulted = "terminationMessagePath" // it is in the stored objects, and in no manifest
	hides(t, s.start("plan", "-destroy", "-refresh=false").ends(0, "3 to destroy", "availableReplicas"), defaulted)

	// Without a refresh, the host records that live is sensitive by an update that it keeps to itself.
	assert.NotContains(t, s.startApply("-refresh=false").ends(0), "(known after apply)")
	s.start("plan", "-detailed-exitcode", "-refresh=false").ends(0)
	assert.Equal(t, map[string]string{"password": "not-a-real-one"}, s.state()["secret"].Attributes.SecretData)
	assert.Contains(t, string(s.state()["app"].Attributes.Live), defaulted)
	assert.NotContains(t, string(s.state()["app"].Attributes.Object), defaulted)

	// Its private part still says that secret_data was an input.
	s.edit(`secret_data = { password = "not-a-real-one" }`, "")
	s.start("plan", "-detailed-exitcode", "-refresh=false").ends(2, inPlace)

	// Its IDs still name its objects, which this cluster never had.
	s.plans("2 to add")
}

func TestStateOfVersion2StillOpens(t *testing.T) {
	s := newStack(t, "kept-v2")
	s.copy("kept-v2.state.json", "terraform.tfstate")
	kept := s.storedValues()
	require.Len(t, kept, 5)
	s.startApply("-refresh=false").ends(0, "No changes")
	assert.Equal(t, kept, s.storedValues())

	// Only the private parts say that the release is installed, what it holds, and that secret_data was an input.
	s.edit(`kind: ConfigMap, metadata: {name: kept}`, `kind: ConfigMap, metadata: {name: other}`)
	s.edit(`secret_data = { password = "not-a-real-one" }`, "")
	s.start("plan", "-refresh=false").ends(0, `"create ConfigMap other", + "prune ConfigMap kept", ]`, "0 to add, 2 to change")
}

// storedValues returns each resource's attributes by its name, but for a release's changes, which are only for one plan.
func (s *stack) storedValues() map[string]map[string]any {
	var file struct {
		Resources []struct {
			Name      string
			Instances []struct{ Attributes map[string]any }
		}
	}
	require.NoError(s.t, json.Unmarshal([]byte(s.read("terraform.tfstate")), &file))
	all := map[string]map[string]any{}
	for _, resource := range file.Resources {
		all[resource.Name] = resource.Instances[0].Attributes
		delete(all[resource.Name], "changes")
	}
	return all
}
