package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/manifest"
)

const site = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: site}\n"

func gzipped(t *testing.T, data []byte) []byte {
	t.Helper()
	var compressed bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&compressed, gzip.BestSpeed)
	require.NoError(t, err)
	_, err = compressor.Write(data)
	require.NoError(t, err)
	require.NoError(t, compressor.Close())
	return compressed.Bytes()
}

func encoded(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

// withManifest returns a deployed revision without gzip, as Helm still reads it.
func withManifest(t *testing.T, text string) string {
	t.Helper()
	data, err := json.Marshal(map[string]any{"info": map[string]any{"status": "deployed"}, "manifest": text})
	require.NoError(t, err)
	return encoded(data)
}

func TestManifestsThatHelmAccepts(t *testing.T) {
	for text, want := range map[string]string{
		"": "",
		"---\n# Source: a.yaml\n---\n\n---\nnull\n---\n{}\n--- # b\n" + site:                                                "ConfigMap site",
		site + "metadata: {name: first, name: last}\n":                                                                      "ConfigMap last",
		site + "image: a{{ .Values.tag }}\nports: {80: http, yes: no}\n":                                                    "ConfigMap site",
		"apiVersion: v1\nkind: Pod\nmetadata: {name: a, namespace: b, labels: {n: 1}}\n":                                    "Pod b/a",
		"apiVersion: v1\nkind: Pod\nmetadata: {name: a, <<: {name: merged}, namespace: }":                                   "Pod merged",
		"kind: List\nitems: [{kind: List, items: [{apiVersion: v1, kind: Pod, metadata: {name: a}}]}]":                      "Pod a",
		"apiVersion: v1\nkind: PodList\nitems: [{metadata: {name: a}}, {metadata: {name: b}}]":                              "Pod a, Pod b",
		"apiVersion: v1\nkind: List\nitems:\n---\napiVersion: v1\nkind: PodList\n":                                          "",
		"apiVersion: a.io/v1\nkind: AllowList\nmetadata: {name: a}\nitems: [x]":                                             "AllowList a",
		`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"}} {"apiVersion":"v1","kind":"Pod","metadata":{"name":"b"}}`: "Pod a, Pod b",
	} {
		c, err := decode(t.Context(), withManifest(t, text), "shop")
		require.NoError(t, err, text)
		var names []string
		for _, object := range c.Objects {
			names = append(names, await.RefOf(object.Names).String())
		}
		assert.Equal(t, want, strings.Join(names, ", "), text)
	}
}

func TestAnUnreadableRevisionIsNotQuoted(t *testing.T) {
	const value = "hunter2hunter2"
	whole := gzipped(t, []byte(`{"info": {"status": "deployed"}, "config": {"password": "`+value+`"}}`))
	laughs := "a0: &a0 [" + value + "]\n"
	for i := range 30 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for says, cases := range map[string][]string{
		`no key "release"`:          {""},
		"not base64":                {value + "!"},
		"gzip is damaged":           {encoded(whole[:len(whole)-6])},
		"not the JSON of a release": {encoded([]byte(value)), encoded([]byte(`{"manifest": ["` + value + `"]}`)), encoded([]byte("{}"))},
		"document 2: it is not valid YAML": {
			withManifest(t, site+"---\npassword: *"+value), withManifest(t, site+"---\n"+laughs), withManifest(t, site+"---\na: b\n--- "+value),
		},
		"not a Kubernetes object":     {withManifest(t, value)},
		"lacks a valid apiVersion":    {withManifest(t, "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n    "+value)},
		"more than the limit of 32":   {withManifest(t, "a: &a "+strings.Repeat("x", 1<<16)+"\nb: ["+strings.Repeat("*a,", 1<<10)+"]")},
		"larger than the limit of 4":  {withManifest(t, "a: "+strings.Repeat("x", maxParsed))},
		"more objects than the limit": {withManifest(t, "{apiVersion: v1, kind: PodList, items: ["+strings.Repeat("{metadata: {name: a}},", manifest.MaxObjects+1)+"]}\n---")},
	} {
		for _, packed := range cases {
			_, err := decode(t.Context(), packed, "shop")
			require.ErrorContains(t, err, says)
			assert.NotContains(t, err.Error(), value)
		}
	}
}

func TestManySmallThingsAreRefused(t *testing.T) {
	// The parser lets each document expand to about a hundred times its size.
	aliased := "---\n" + site + "a: &a [" + strings.Repeat("1,", 1000) + "]\nb: [" + strings.Repeat("*a,", 90) + "]\n"
	nearlyFull := manifestReader{nodes: maxNodes - 100_000, bytesLeft: maxUnpacked}
	require.ErrorContains(t, nearlyFull.read(t.Context(), aliased+aliased), "document 2: more YAML nodes than the limit")

	_, err := decode(t.Context(), encoded([]byte(`{"info": {"status": "deployed"}, "hooks": [`+strings.Repeat("{},", maxDocuments)+`{}]}`)), "shop")
	require.ErrorContains(t, err, "more hooks than the limit")
}

func TestABombIsRefusedInBoundedMemory(t *testing.T) {
	revision := func(fields string) []byte { return gzipped(t, []byte(`{"info": {"status": "deployed"}, `+fields+`}`)) }
	for says, c := range map[string]struct {
		stored []byte
		most   uint64
	}{
		"more than the limit of 32": {bytes.Repeat(gzipped(t, make([]byte, 1<<20)), 700), 4 << 20}, // gzip joins its members
		"more hooks":                {revision(`"hooks": [` + strings.Repeat("{},", 1<<20) + `{}]`), 1 << 20},
		"more YAML separators":      {revision(`"manifest": "a: {` + strings.Repeat("a,", 1<<20) + `}"`), 48 << 20},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decode(t.Context(), encoded(c.stored), "shop")
		runtime.ReadMemStats(&after)
		require.ErrorContains(t, err, says)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, c.most, says)
	}
}

func TestValuesAreHiddenInHelmsDescription(t *testing.T) {
	c, err := decode(t.Context(), encoded(gzipped(t, []byte(`{
		"info": {"status": "failed"},
		"config": {"db": [{"name": "orders", "pin": 482913, "zone": "eu"}]},
		"chart": {"values": {"adminPassword": "changeme", "host": "db.internal", "medium": "memory", "port": 8080}},
		"manifest": "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: ZnJvbS1tYW5pZmVzdA==}}\n---",
		"hooks": [{"manifest": "apiVersion: v1\nkind: Secret\nmetadata: {name: b}\nstringData: {a: from-hook}"}]
	}`))), "shop")
	require.NoError(t, err)
	assert.Len(t, c.Objects, 1, "a hook is not among the objects")
	ctx := secret.NewContext(t.Context(), secret.In(c.Secrets...))
	for description, want := range map[string]string{
		`orders, 482913, "eu", changeme, db.internal, from-manifest, from-hook`: strings.Repeat("[redacted], ", 6) + "[redacted]",
		`Invalid value: "{\"data\":{\"old\":\"ZWFybGllcg==\"}}": immutable`:     `Invalid value: "{…}": immutable`,
		"out of memory on port 8080":                                            "out of memory on port 8080",
		"\x1b[2Jone\n##[error]two":                                              "one ## [error]two",
	} {
		c.description = description
		assert.Equal(t, want, Revision{content: c}.why(ctx))
	}
}

func TestAnImageIsNamedThoughItIsMadeOfValues(t *testing.T) {
	c, err := decode(t.Context(), encoded(gzipped(t, []byte(`{
		"info": {"status": "deployed"},
		"config": {"image": {"tag": "1.4.0-typo"}, "dbPassword": "postgres", "owner": "team/shop-api"},
		"chart": {"values": {"image": {"repository": "registry.example:5000/team/shop"}}},
		"manifest": "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{image: 'registry.example:5000/team/shop:1.4.0-typo'}, {image: 'postgres:17'}]}"
	}`))), "shop")
	require.NoError(t, err)
	hide := secret.In(c.Secrets...).Line
	assert.Equal(t, "registry.example:5000/team/shop:1.4.0-typo", hide("registry.example:5000/team/shop:1.4.0-typo"))
	assert.Equal(t, "[redacted] of [redacted]", hide("postgres of team/shop-api"))
}
