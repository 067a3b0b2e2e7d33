package server

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

const secretHead = `"manifest": {"apiVersion": "v1", "kind": "Secret", `

// inClear returns what Pulumi would show of a value.
func inClear(value resource.PropertyValue) string {
	return fmt.Sprint(value.MapRepl(nil, func(v resource.PropertyValue) (any, bool) { return "[secret]", v.IsSecret() }))
}

func TestCheckMarksEveryValueOfASecret(t *testing.T) {
	for _, news := range []string{
		secretHead + `"metadata": {"name": "db"}, "stringdata": {"a": "hunter22"}}`,
		secretHead + `"metadata": {"name": "db"}, "type": {"a": "hunter22"}}`,
		secretHead + `"metadata": {"name": "db", "stringData": {"a": "hunter22"}}}`,
		secretHead + `"metadata": {"name": "db", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "hunter22"}}}`,
		secretHead + `"metadata": {"name": "db"}}, "secretData": {"a": "hunter22"}`,
	} {
		response, err := configured(t).Check(t.Context(), &rpc.CheckRequest{Urn: objectURN, News: properties(t, "{"+news+"}")})
		require.NoError(t, err)
		require.Empty(t, response.GetFailures())
		inputs, err := pulumi.Decode(response.GetInputs())
		require.NoError(t, err)
		shown := inClear(resource.NewObjectProperty(inputs))
		assert.NotContains(t, shown, "hunter22")
		assert.Contains(t, shown, "name:db")
	}
}

func TestCheckRefusesBadSecretData(t *testing.T) {
	const named = secretHead + `"metadata": {"name": "db"}`
	for news, want := range map[string]string{
		named + `}, "secretData": "hunter22"`:                                                          "want a map of strings",
		named + `}, "secretData": {"pin": 4711}`:                                                       "pin in secretData must be a string",
		named + `}, "secretData": {"a=hunter22": null}`:                                                "a key in secretData",
		named + `, "stringData": {"a=hunter22": null}}`:                                                "a key in stringData",
		named + `, "data": {"a": "YQ=="}}, "secretData": {"a": "hunter22"}`:                            `the key "a" is also in the manifest's data`,
		`"manifest": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}, "secretData": {}`: "only for a Secret",
	} {
		response, err := configured(t).Check(t.Context(), &rpc.CheckRequest{Urn: objectURN, News: properties(t, "{"+news+"}")})
		require.NoError(t, err)
		require.Len(t, response.GetFailures(), 1, news)
		assert.Contains(t, response.GetFailures()[0].GetReason(), want)
		assert.NotContains(t, response.GetFailures()[0].GetReason(), "hunter22")
	}
}

func TestNewSecretDataReplacesAnImmutableSecret(t *testing.T) {
	with := func(value string) string {
		return "{" + secretHead + `"metadata": {"name": "db"}, "immutable": true}, "secretData": {"a": "` + value + `"}}`
	}
	response, err := configured(t).Diff(t.Context(), &rpc.DiffRequest{
		Urn: objectURN, Id: "apiVersion=v1,kind=Secret,namespace=shop,name=db", Olds: properties(t, with("1")), News: properties(t, with("2")),
	})
	require.NoError(t, err)
	assert.Equal(t, rpc.PropertyDiff_UPDATE_REPLACE, response.GetDetailedDiff()["secretData.a"].GetKind())
}

func decoded(t *testing.T, text string) resource.PropertyMap {
	t.Helper()
	inputs, err := pulumi.Decode(properties(t, "{"+text+"}"))
	require.NoError(t, err)
	return inputs
}

func TestSecretDataIsWrittenBesideANullStringData(t *testing.T) {
	inputs := decoded(t, secretHead+`"stringData": null}, "secretData": {"a": "b"}`)
	manifest := manifestOf(inputs)
	assert.Equal(t, map[string]any{"a": "b"}, manifest.Object["stringData"])
	assert.Equal(t, map[string]any{"a": "b"}, plain(takeSecretData(manifest, inputs)))
	assert.Equal(t, toObject(inputs["manifest"]), manifest)
}

func TestAnIgnoredInputDoesNotKeepAKeyOfTheOther(t *testing.T) {
	old := plain(resource.NewObjectProperty(decoded(t, secretHead+`"stringData": {"inline": "1"}}, "secretData": {"apart": "2"}`)))
	news := plain(resource.NewObjectProperty(decoded(t, secretHead+`"stringData": {}}, "secretData": {}`)))
	for input, key := range map[string]string{"manifest": "inline", "secretData": "apart"} {
		for _, dropped := range []string{"inline", "apart"} {
			assert.Equal(t, dropped == key, parseIgnored([]string{input}).cover(object.Path{"stringData", dropped}, old, news), "%s, %s", input, dropped)
		}
	}
}

func TestNothingIsWrittenWhileASettingIsUnknown(t *testing.T) {
	provider := New(quietHost{}, "0.2.0")
	checked, err := provider.CheckConfig(t.Context(), &rpc.CheckRequest{News: properties(t, `{"fieldManager": "`+unknown+`"}`)})
	require.NoError(t, err)
	assert.Equal(t, notKnownYet, checked.GetInputs().GetFields()["fieldManager"].GetStringValue())
	checked.Inputs.Fields["kubeconfig"] = structpb.NewStringValue(twoContexts(1))
	_, err = provider.Configure(t.Context(), &rpc.ConfigureRequest{Args: checked.GetInputs()})
	require.NoError(t, err)
	_, err = provider.Create(t.Context(), &rpc.CreateRequest{Urn: objectURN, Properties: properties(t, "{"+secretHead+`"metadata": {"name": "db"}}}`)})
	assert.ErrorContains(t, err, "not known yet")
}

func TestAnImportCommandNamesTheStackAndTheProvider(t *testing.T) {
	const providers, head = "urn:pulumi:test::project::pulumi:providers:kubeawait::", "pulumi import " + objectType + " thing apiVersion=v1,kind=Namespace,name=a --stack test"
	const id = "apiVersion=v1,kind=Namespace,name=a"
	assert.Equal(t, head, importCommand(providers+"default_0_2_0", objectURN, id))
	assert.Equal(t, head+" --provider provider="+providers+"east", importCommand(providers+"east", objectURN, id))
}
