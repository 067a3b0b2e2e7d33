package settings

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeawait/kubeawait/internal/manualtest"
)

type pairs = map[string]string

func parse(t *testing.T, l Layers) Values {
	t.Helper()
	v, err := Parse(l)
	require.NoError(t, err)
	return v
}

// accepted maps an annotation to how its values differ from the defaults.
var accepted = map[string]Values{
	"kubeawait.io/skip= TRUE ":              {SkipCreate: true, SkipUpdate: true, SkipDelete: true},
	"kubeawait.io/skip=Create , delete":     {SkipCreate: true, SkipDelete: true},
	"kubeawait.io/skip=false":               {},
	"kubeawait.io/timeout=1m30s":            {Timeout: 90 * time.Second},
	"kubeawait.io/timeout=300":              {Timeout: 5 * time.Minute},
	"kubeawait.io/timeout=0":                {},
	"kubeawait.io/timeout=":                 {},
	"kubeawait.io/stall-timeout=2M":         {StallTimeout: 2 * time.Minute},
	"kubeawait.io/stall-timeout=off":        {},
	"kubeawait.io/rollout=80%":              {Rule: Rule{RolloutPercent: 80}},
	"kubeawait.io/rollout=Full":             {},
	"kubeawait.io/stable-for=0":             {Rule: Rule{StableFor: ptr.To(time.Duration(0))}},
	"kubeawait.io/old-pods=gone":            {Rule: Rule{OldPodsGone: true}},
	"kubeawait.io/suspended=wait":           {Rule: Rule{WaitSuspended: true}},
	"kubeawait.io/fail-fast=false":          {NoFailFast: true},
	"kubeawait.io/fail-fast=true":           {},
	"kubeawait.io/fail-fast=45s":            {FailAfter: ptr.To(45 * time.Second)},
	"kubeawait.io/endpoints=true":           {Rule: Rule{Endpoints: true}},
	"kubeawait.io/address=False":            {Rule: Rule{NoAddress: true}},
	"kubeawait.io/unconfirmed=wait":         {OnlyConfirmed: true},
	"kubeawait.io/logs=5":                   {LogLines: 5},
	"kubeawait.io/keep=false":               {Keep: ptr.To(false)},
	"kubeawait.io/manifest-hash=paused":     {},
	"kubeawait.io/release-version=v1":       {},
	"kubeawait.io/instance-timeout=1m":      {},
	"kubeawait.io/instance-ready-when=true": {},
	"example.com/timeout=soon":              {},

	"pulumi.com/skipAwait=true":                   {SkipCreate: true, SkipUpdate: true},
	"pulumi.com/timeoutSeconds=60":                {Timeout: time.Minute},
	"pulumi.com/deletionPropagationPolicy=orphan": {Propagation: metav1.DeletePropagationOrphan},
	"pulumi.com/patchForce=true":                  {Force: ptr.To(true)},
	"pulumi.com/patchFieldManager=Mine":           {FieldManager: "Mine"},
	"pulumi.com/autonamed=anything":               {},
}

func TestAnnotations(t *testing.T) {
	for annotation, want := range accepted {
		key, value, _ := strings.Cut(annotation, "=")
		if want.Timeout == 0 {
			want.Timeout = 10 * time.Minute
		}
		if want.LogLines == 0 {
			want.LogLines = 20
		}
		assert.Equal(t, want, parse(t, Layers{Annotations: pairs{key: value}}), annotation)
	}
	assert.Zero(t, parse(t, Layers{Call: pairs{"logs": "0"}}).LogLines)
}

var refused = map[string]string{
	"kubeawait.io/timeout=5 minuets":            `cannot use "5 minuets": not a duration`,
	"kubeawait.io/timeout=-1s":                  "negative",
	"kubeawait.io/timeout=99999999999999":       "not a duration",
	"kubeawait.io/skip=create,read":             "for example: create,update",
	"kubeawait.io/rollout=80":                   "for example: 80%",
	"kubeawait.io/rollout=0%":                   "1% to 100%",
	"kubeawait.io/rollout=101%":                 "1% to 100%",
	"kubeawait.io/logs=-1":                      "from 0",
	"kubeawait.io/endpoints=yes":                "true, false or if-any",
	"kubeawait.io/fail-fast=never":              "true, false, or a duration",
	"kubeawait.io/wait-for=Ready":               "condition=Ready",
	"kubeawait.io/ready-when=status.phase = 1":  "status.phase == 'Running'",
	"kubeawait.io/instance-fail-when=(":         "Syntax error",
	"kubeawait.io/timout=5m":                    "did you mean kubeawait.io/timeout?",
	"kubeawait.io/waitFor=":                     "did you mean kubeawait.io/wait-for?",
	"kubeawait.io/timeoutSeconds=5":             "did you mean kubeawait.io/timeout?",
	"kubeawait.io/instance-readywhen=true":      "did you mean kubeawait.io/instance-ready-when?",
	"kubeawait.io/instance-skip=true":           "the settings are instance-timeout,",
	"kubeawait.io/colour-scheme=red":            "the settings are skip, timeout,",
	"pulumi.com/timeoutSeconds=soon":            "for example: 300",
	"pulumi.com/skipAwait=yes":                  "true or false",
	"pulumi.com/deletionPropagationPolicy=fast": "foreground, background or orphan",
	"pulumi.com/patchFieldManager=a\x00b":       "printable",
}

func TestRefusalsNameTheKey(t *testing.T) {
	for annotation, want := range refused {
		key, value, _ := strings.Cut(annotation, "=")
		_, err := Parse(Layers{Annotations: pairs{key: value}})
		var refusal *Error
		require.ErrorAs(t, err, &refusal, annotation)
		assert.Equal(t, key, refusal.Key)
		assert.ErrorContains(t, err, key)
		assert.ErrorContains(t, err, want)
	}
}

func TestAnOverriddenBadValueIsStillRefused(t *testing.T) {
	good := pairs{"timeout": "1m"}
	_, err := Parse(Layers{Call: good, Defaults: pairs{"timeout": "soon"}})
	assert.ErrorContains(t, err, `timeout: cannot use "soon"`)
	_, err = Parse(Layers{Call: good, Definition: pairs{"kubeawait.io/instance-timeout": "soon"}})
	assert.ErrorContains(t, err, "kubeawait.io/instance-timeout on its CustomResourceDefinition")
}

func TestPrecedence(t *testing.T) {
	l := Layers{
		Call:        pairs{"timeout": "1s"},
		Annotations: pairs{"kubeawait.io/timeout": "2s", "pulumi.com/timeoutSeconds": "3"},
		Definition:  pairs{"kubeawait.io/instance-timeout": "4s", "kubeawait.io/timeout": "the CRD's own"},
		Defaults:    pairs{"timeout": "5s"},
	}
	for i, unset := range []func(){
		func() { l.Call["timeout"] = "0s" },
		func() { l.Annotations["kubeawait.io/timeout"] = "0" },
		func() { delete(l.Annotations, "pulumi.com/timeoutSeconds") },
		func() { l.Definition = nil },
		func() { l.Defaults = nil },
	} {
		assert.Equal(t, time.Duration(i+1)*time.Second, parse(t, l).Timeout)
		unset()
	}
	assert.Equal(t, 10*time.Minute, parse(t, l).Timeout)
}

func TestAHigherLayerCanRestoreEachDefault(t *testing.T) {
	changed := pairs{"skip": "true", "stall-timeout": "1m", "rollout": "5%", "old-pods": "gone", "suspended": "wait", "fail-fast": "1m", "endpoints": "true", "address": "false", "unconfirmed": "wait", "logs": "1", "timeout": "1s"}
	defaults := pairs{}
	for _, d := range Definitions() {
		if changed[d.Name] != "" {
			defaults[d.Name] = d.Default
		}
	}
	assert.Equal(t, parse(t, Layers{}), parse(t, Layers{Call: defaults, Defaults: changed}))
}

func TestSkipAwaitCoversDeletionOfTheKindsThatItDoesInPulumi(t *testing.T) {
	l := Layers{Annotations: pairs{"pulumi.com/skipAwait": "true"}, Kind: schema.GroupKind{Kind: "ConfigMap"}}
	assert.False(t, parse(t, l).SkipDelete)
	l.Kind = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	assert.True(t, parse(t, l).SkipDelete)
	l.Annotations["kubeawait.io/skip"] = "create"
	assert.False(t, parse(t, l).SkipDelete)
}

func TestEveryExampleIsGood(t *testing.T) {
	for _, s := range append(table, pulumiTable...) {
		for example := range strings.SplitSeq(s.example, " or ") {
			assert.NoError(t, s.parse(&Values{}, example), s.Name)
		}
	}
}

func TestTheManualListsTheSettings(t *testing.T) {
	rows := "| `kubeawait.io/` | Values | Default | Meaning |\n|---|---|---|---|\n"
	for _, s := range table {
		rows += fmt.Sprintf("| `%s` | %s | %s | %s |\n", s.Name, s.Values, s.Default, s.Help)
	}
	manualtest.Generated(t, "../../docs/settings.md", "settings", rows)
}

func FuzzParse(f *testing.F) {
	for annotation := range accepted {
		f.Add(annotation)
	}
	for annotation := range refused {
		f.Add(annotation)
	}
	f.Fuzz(func(t *testing.T, annotation string) {
		key, value, _ := strings.Cut(annotation, "=")
		v, err := Parse(Layers{Annotations: pairs{key: value}})
		if err != nil {
			require.ErrorContains(t, err, key)
			return
		}
		require.Positive(t, v.Timeout)
		require.GreaterOrEqual(t, v.StallTimeout, time.Duration(0))
		require.True(t, v.Rule.RolloutPercent >= 0 && v.Rule.RolloutPercent <= 100)
	})
}

func BenchmarkParseNothing(b *testing.B) {
	l := Layers{Annotations: pairs{"deployment.kubernetes.io/revision": "3"}}
	for b.Loop() {
		if _, err := Parse(l); err != nil {
			b.Fatal(err)
		}
	}
}
