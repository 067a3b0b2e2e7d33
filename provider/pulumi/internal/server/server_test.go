package server

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

const (
	objectURN = "urn:pulumi:test::project::" + objectType + "::thing"
	waitURN   = "urn:pulumi:test::project::" + waitType + "::thing"
)

type quietHost struct{}

func (quietHost) Log(context.Context, diag.Severity, resource.URN, string) error       { return nil }
func (quietHost) LogStatus(context.Context, diag.Severity, resource.URN, string) error { return nil }

func properties(t *testing.T, text string) *structpb.Struct {
	t.Helper()
	parsed := &structpb.Struct{}
	require.NoError(t, json.Unmarshal([]byte(text), parsed))
	return parsed
}

// configured returns a provider whose kubeconfig, which nothing dials, has the namespace shop.
func configured(t *testing.T) rpc.ResourceProviderServer {
	args := properties(t, `{}`)
	args.Fields["kubeconfig"] = structpb.NewStringValue(twoContexts(1))
	provider := New(quietHost{}, "0.2.0")
	_, err := provider.Configure(t.Context(), &rpc.ConfigureRequest{Args: args})
	require.NoError(t, err)
	return provider
}

func TestID(t *testing.T) {
	for id, ref := range map[string]await.Ref{
		"apiVersion=v1,kind=Namespace,name=shop":                     {APIVersion: "v1", Kind: "Namespace", Name: "shop"},
		"apiVersion=a.io/v1,kind=ClusterRole,name=a:b,c":             {APIVersion: "a.io/v1", Kind: "ClusterRole", Name: "a:b,c"},
		"apiVersion=apps/v1,kind=Deployment,namespace=shop,name=web": {APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"},
	} {
		parsed, err := apply.ParseID(id)
		require.NoError(t, err)
		assert.Equal(t, ref, parsed)
		assert.Equal(t, id, apply.ID(ref))
	}
	for _, id := range []string{"", "shop/web", "apiVersion=v1,kind=Pod", "apiVersion=v1,kind=Pod,namespace=,name=web"} {
		_, err := apply.ParseID(id)
		assert.ErrorContains(t, err, "is not like apiVersion=", id)
	}
}

func TestStateOfALaterReleaseIsRefused(t *testing.T) {
	_, err := decodeState(objectURN, "apiVersion=v1,kind=Namespace,name=shop", properties(t, `{"__stateVersion": 2}`))
	assert.ErrorContains(t, err, "upgrade the plugin")
}

func TestCheckPassesUnknownsAtAnyDepth(t *testing.T) {
	const u = `"` + unknown + `"`
	for _, news := range []string{
		`{"manifest": ` + u + `, "timeout": ` + u + `, "forceConflicts": ` + u + `}`,
		`{"manifest": {"apiVersion": ` + u + `, "kind": ` + u + `, "metadata": ` + u + `}}`,
		`{"manifest": {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": ` + u + `, "annotations": ` + u + `}, "data": ` + u + `}}`,
		`{"manifest": {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", "annotations": {"kubeawait.io/rollout": ` + u + `}}, "spec": {"replicas": ` + u + `}}, "waitFor": [` + u + `]}`,
	} {
		response, err := configured(t).Check(t.Context(), &rpc.CheckRequest{Urn: objectURN, News: properties(t, news)})
		require.NoError(t, err)
		assert.Empty(t, response.GetFailures(), news)
	}
}

func TestSettingsMayBeWrittenAsYAMLValues(t *testing.T) {
	news := properties(t, `{"manifest": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}},
		"skip": ["create", "delete"], "waitFor": ["condition=Ready"], "timeout": 300, "failFast": false,
		"endpoints": true, "superseded": "follow", "pod": "succeeded"}`)
	response, err := configured(t).Check(t.Context(), &rpc.CheckRequest{Urn: objectURN, News: news})
	require.NoError(t, err)
	assert.Empty(t, response.GetFailures())
}

func TestDiff(t *testing.T) {
	job := func(metadata, image string) string {
		return `"manifest": {"apiVersion": "batch/v1", "kind": "Job", "metadata": {` + metadata + `}, "spec": {"template": {"spec": {"containers": [{"image": "` + image + `"}]}}}}`
	}
	const name, image = `"name": "a"`, "manifest.spec.template.spec.containers[0].image"
	type detail = map[string]string
	for title, c := range map[string]struct {
		olds, news                    string
		changes, replace, deleteFirst bool
		detail                        detail
	}{
		"nothing":            {job(name, "1"), job(name, "1"), false, false, true, detail{}},
		"a failed wait":      {job(name, "1") + `, "__waitFailed": true`, job(name, "1"), true, false, true, detail{}},
		"a setting":          {job(name, "1"), job(name, "1") + `, "timeout": "1m"`, true, false, true, detail{"timeout": "ADD"}},
		"an immutable field": {job(name, "1"), job(name, "2"), true, true, true, detail{image: "UPDATE_REPLACE"}},
		"one not known yet":  {job(name, "1"), job(name, unknown), true, false, true, detail{image: "UPDATE"}},
		"an imported default": {job(name, `1", "imagePullPolicy": "Always`) + `, "__imported": true`, job(name, "1"), true, false, true,
			detail{"manifest.spec.template.spec.containers[0].imagePullPolicy": "DELETE"}},
		"an omitted zero": {job(name, "1") + `, "__imported": true`, job(name, `1", "workingDir": "`), true, false, true,
			detail{"manifest.spec.template.spec.containers[0].workingDir": "ADD"}},
		"an imported value": {job(name, "1") + `, "__imported": true`, job(name, "2"), true, true, true, detail{image: "UPDATE_REPLACE"}},
		"an imported namespace": {job(name+`, "namespace": "old"`, "1") + `, "__imported": true`, job(name, "1"), true, false, true,
			detail{"manifest.metadata.namespace": "DELETE"}},
		"a generated name kept": {job(`"generateName": "g"`, "1"), job(name+`, "generateName": "g"`, "2"), true, true, true,
			detail{image: "UPDATE_REPLACE", "manifest.metadata.name": "ADD"}},
		"the name":             {job(name, "1"), job(`"name": "b"`, "1"), true, true, false, detail{"manifest.metadata.name": "UPDATE_REPLACE"}},
		"the same namespace":   {job(name, "1"), job(name+`, "namespace": "old"`, "1"), true, false, true, detail{"manifest.metadata.namespace": "ADD"}},
		"no namespace anymore": {job(name+`, "namespace": "old"`, "1"), job(name, "1"), true, true, false, detail{"manifest.metadata.namespace": "DELETE_REPLACE"}},
	} {
		t.Run(title, func(t *testing.T) {
			news := properties(t, "{"+c.news+"}")
			// Pulumi's old inputs equal the new ones, as after a revert. They must not count.
			diff, err := configured(t).Diff(t.Context(), &rpc.DiffRequest{
				Urn: objectURN, Id: "apiVersion=batch/v1,kind=Job,namespace=old,name=a", Olds: properties(t, "{"+c.olds+"}"), OldInputs: news, News: news,
			})
			require.NoError(t, err)
			got := detail{}
			for path, change := range diff.GetDetailedDiff() {
				got[path] = change.GetKind().String()
			}
			assert.Equal(t, c.detail, got)
			assert.Equal(t, c.changes, diff.GetChanges() == rpc.DiffResponse_DIFF_SOME)
			assert.Equal(t, c.replace, len(diff.GetReplaces()) > 0)
			assert.Equal(t, c.deleteFirst, diff.GetDeleteBeforeReplace())
		})
	}
}

func TestDriftedValuesStaySecret(t *testing.T) {
	secret := func(value any) *resource.Secret { return &resource.Secret{Element: resource.NewPropertyValue(value)} }
	old := resource.NewPropertyValue(map[string]any{"a": secret("1"), "b": "2", "moved": []any{"x", secret("3")}, "same": []any{"x", secret("4")}})
	now := resource.NewPropertyValue(map[string]any{"a": "one", "b": "two", "moved": []any{"3", "x"}, "same": []any{"x", "4"}})
	want := resource.NewPropertyValue(map[string]any{"a": secret("one"), "b": "two", "moved": secret([]any{"3", "x"}), "same": []any{"x", secret("4")}})
	assert.Equal(t, want, keepSecrecy(old, now))
}

func TestImportedImmutableSecretIsReplacedOnlyForAnotherValue(t *testing.T) {
	const secret = `"manifest": {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "immutable": true, `
	for password, replaced := range map[string]bool{"hunter2": false, "hunter3": true} {
		diff, err := configured(t).Diff(t.Context(), &rpc.DiffRequest{
			Urn: objectURN, Id: "apiVersion=v1,kind=Secret,namespace=shop,name=a",
			Olds: properties(t, `{"__imported": true, `+secret+`"data": {"password": "aHVudGVyMg=="}}}`),
			News: properties(t, `{`+secret+`"stringData": {"password": "`+password+`"}}}`),
		})
		require.NoError(t, err)
		assert.Equal(t, replaced, len(diff.GetReplaces()) > 0, password)
	}
}
