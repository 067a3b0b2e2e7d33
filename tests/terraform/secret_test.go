package terraform

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func encoded(value string) string { return base64.StdEncoding.EncodeToString([]byte(value)) }

// hides asserts that no value is in the text, as it is or in base64.
func hides(t *testing.T, text string, values ...string) {
	t.Helper()
	for _, value := range values {
		assert.NotContains(t, text, value)
		assert.NotContains(t, text, encoded(value))
	}
}

func TestSecretData(t *testing.T) {
	const first, second, rotated = "first-passw0rd", "second-passw0rd", "rotated-passw0rd"
	s := newStack(t, "secret")
	s.env = []string{"TF_LOG_PROVIDER=trace", "TF_LOG_PATH=provider.log"}
	shown := s.set("data", map[string]string{"password": first}).applies()
	assert.Equal(t, encoded(first), s.cluster.field(secrets, "data.password"))
	assert.Equal(t, map[string]string{"password": first}, s.state()["copy"].Attributes.SecretData)
	s.plansNothing()

	s.cluster.patch(secrets, "app", `{"stringData": {"password": "`+rotated+`", "theirs": "kept"},
		"metadata": {"annotations": {"kubectl.kubernetes.io/last-applied-configuration": "`+rotated+`"}}}`)
	shown += s.fails(inPlace, stranger)
	shown += s.set("data", map[string]string{"password": second}).set("force", true).applies()
	assert.Equal(t, encoded(second), s.cluster.field(secrets, "data.password"))
	for _, resource := range s.state() {
		shown += string(resource.Attributes.Object)
	}

	shown += s.set("data", nil).applies(inPlace)
	assert.Equal(t, "map[theirs:"+encoded("kept")+"]", s.cluster.field(secrets, "data"))
	assert.Equal(t, map[string]string{"theirs": "kept"}, s.state()["app"].Attributes.SecretData)
	s.plansNothing()

	assert.Contains(t, s.read("provider.log"), "ApplyResourceChange")
	hides(t, shown+s.read("provider.log"), first, second, rotated)
}

func TestSecretValuesInTheManifest(t *testing.T) {
	const first, rotated = "first-passw0rd", "rotated-passw0rd"
	s := newStack(t, "secret")
	shown := s.set("inline", first).applies("Move them to secret_data")
	assert.Equal(t, encoded(first), s.cluster.field(secrets, "data.inline"))
	s.plansNothing()

	s.cluster.patch(secrets, "app", `{"stringData": {"inline": "`+rotated+`"}}`)
	s.refreshes()
	shown += s.set("force", true).applies(inPlace)
	assert.Equal(t, encoded(first), s.cluster.field(secrets, "data.inline"))
	hides(t, shown, first, rotated)
}

func TestImportedSecret(t *testing.T) {
	const password = "first-passw0rd"
	s := newStack(t, "secret")
	s.cluster.create(secrets, `{apiVersion: v1, kind: Secret, immutable: true, stringData: {password: `+password+`},
		metadata: {name: app, annotations: {kubectl.kubernetes.io/last-applied-configuration: `+password+`}}}`)
	uid := s.cluster.uid(secrets)
	s.write("import.tf", []byte("import {\n  to = kubeawait_object.app\n  id = \"apiVersion=v1,kind=Secret,name=app\"\n}\n"))
	hides(t, s.set("data", map[string]string{"password": password}).applies("1 imported"), password)
	assert.Equal(t, uid, s.cluster.uid(secrets))
	s.plansNothing()
}

func TestNoPlanShowsASensitiveVariable(t *testing.T) {
	const first, second = "first-passw0rd", "second-passw0rd"
	s := newStack(t, "sensitive")
	shown := s.set("password", first).applies(`name = "app"`, "available = 1")
	s.plansNothing()
	shown += s.set("password", second).applies("2 changed")
	shown += s.start("show").ends(0, "live = (sensitive value)", "availableReplicas")
	assert.Equal(t, second, s.start("output", "-raw", "password").ends(0), "live has the whole object")
	shown += s.start("plan", "-destroy").ends(0, "2 to destroy")

	s.storeAsVersion1()
	shown += s.start("plan", "-detailed-exitcode").ends(0)
	shown += s.start("plan", "-refresh-only").ends(0)
	shown += s.startApply("-destroy", "-refresh=false").ends(0, "2 destroyed")
	assert.Nil(t, s.cluster.get(deployments, "app"))
	hides(t, shown, first, second)
}

// storeAsVersion1 rewrites the state as release 0.1.0 stored it: the whole object is in object.
func (s *stack) storeAsVersion1() {
	var file map[string]any
	require.NoError(s.t, json.Unmarshal([]byte(s.read("terraform.tfstate")), &file))
	for _, resource := range file["resources"].([]any) {
		instance := resource.(map[string]any)["instances"].([]any)[0].(map[string]any)
		attributes := instance["attributes"].(map[string]any)
		instance["schema_version"], attributes["object"] = 1, attributes["live"]
		delete(attributes, "live")
		instance["sensitive_attributes"] = slices.DeleteFunc(instance["sensitive_attributes"].([]any), func(path any) bool {
			return path.([]any)[0].(map[string]any)["value"] == "live"
		})
	}
	data, err := json.Marshal(file)
	require.NoError(s.t, err)
	s.write("terraform.tfstate", data)
}

func TestAValueInAKeyIsRefusedAndNotShown(t *testing.T) {
	s := newStack(t, "secret")
	s.edit("{ inline = var.inline }", `yamldecode("{password=first-passw0rd}")`)
	hides(t, s.fails("a key in stringData"), "first-passw0rd")
}
