package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/hooks"
)

var bothDeploys = Events{Pre: []hooks.Event{hooks.PreInstall, hooks.PreUpgrade}, Post: []hooks.Event{hooks.PostInstall, hooks.PostUpgrade}}

// chart makes inputs of lines such as "Job migrate hook=pre-install weight=1 wave=2 needs=ConfigMap/a,Secret/b live".
// All but a Namespace are in the namespace shop. It appends the outside objects.
func chart(lines ...string) (inputs []core.Input) {
	keys := map[string]string{
		"hook": "helm.sh/hook", "weight": "helm.sh/hook-weight", "policy": "helm.sh/hook-delete-policy",
		"wave": "kubeawait.io/wave", "argo-hook": "argocd.argoproj.io/hook", "argo-wave": "argocd.argoproj.io/sync-wave",
	}
	refOf := func(kind, name string) await.Ref {
		switch kind {
		case "Namespace":
			return await.Ref{APIVersion: "v1", Kind: kind, Name: name}
		case "Job":
			return await.Ref{APIVersion: "batch/v1", Kind: kind, Namespace: "shop", Name: name}
		case "Widget":
			return await.Ref{APIVersion: "a.io/v1", Kind: kind, Namespace: "shop", Name: name}
		}
		return await.Ref{APIVersion: "v1", Kind: kind, Namespace: "shop", Name: name}
	}
	for i, line := range lines {
		words := strings.Fields(line)
		in, annotations := core.Reference(refOf(words[0], words[1])), map[string]string{}
		var needs []core.Key
		for _, word := range words[2:] {
			switch key, value, _ := strings.Cut(word, "="); key {
			case "live":
				in.Live = in.Ref.Object()
			case "needs":
				for reference := range strings.SplitSeq(value, ",") {
					kind, name, _ := strings.Cut(reference, "/")
					needs = append(needs, core.KeyOf(refOf(kind, name)))
				}
			default:
				annotations[keys[key]] = value
			}
		}
		in.Manifest.SetAnnotations(annotations)
		in.Position, in.Hook = i, hooks.Of(in.Manifest)
		in.Order, _ = core.OrderOf(in.Manifest)
		in.Order.DependsOn = needs
		inputs = append(inputs, in)
	}
	outside, _ := Outside(inputs)
	return append(inputs, outside...)
}

func planOf(t *testing.T, inputs []core.Input) Plan {
	p, err := Apply(inputs, core.Active(inputs), bothDeploys)
	require.NoError(t, err)
	return p
}

func TestOnlyUnchangedStagesAreJoined(t *testing.T) {
	inputs := chart("Namespace shop", "ServiceAccount a", "ConfigMap b", "Job c", "Widget d", "ServiceAccount e wave=1", "ConfigMap f wave=1")
	for changed, want := range map[int]string{-1: "[0 1 2 3 4] [5] [6]", 2: "[0 1] [2] [3 4] [5] [6]", 4: "[0 1 2 3] [4] [5] [6]"} {
		unchanged := make([]bool, len(inputs))
		for i := range inputs {
			unchanged[i] = i != changed
		}
		var groups []string
		planned := planOf(t, inputs)
		for s, step := range planned.JoinUnchanged(unchanged).Steps {
			assert.Equal(t, planned.Steps[s].After, step.After)
			if step.Objects != nil {
				groups = append(groups, fmt.Sprint(step.Objects))
			}
		}
		assert.Equal(t, want, strings.Join(groups, " "))
	}
}

// awaitedBefore returns, for each object of the steps, all that must be ready before it is written. A cycle overflows the stack.
func awaitedBefore(steps []core.Step) map[int][]int {
	stepOf, before := map[int]int{}, map[int][]int{}
	for s, step := range steps {
		for _, i := range step.Objects {
			stepOf[i] = s
		}
	}
	var of func(s int) []int
	of = func(s int) (all []int) {
		for _, earlier := range steps[s].After {
			all = append(all, of(earlier)...)
		}
		for _, i := range steps[s].AfterWaits {
			all = append(append(all, i), of(stepOf[i])...)
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	for i, s := range stepOf {
		before[i] = of(s)
	}
	return before
}

func TestDeclaredOrder(t *testing.T) {
	for name, c := range map[string]struct {
		lines []string
		want  map[int][]int
	}{
		"waves":                      {[]string{"Pod c wave=10", "Pod a wave=-1", "ConfigMap b"}, map[int][]int{0: {1, 2}, 1: nil, 2: {1}}},
		"others are not held back":   {[]string{"Pod web needs=Pod/db", "Pod db", "Widget w"}, map[int][]int{0: {1}, 1: nil, 2: nil}},
		"against the stages":         {[]string{"Secret s needs=Widget/w", "Widget w", "Pod p"}, map[int][]int{0: {1}, 1: nil, 2: nil}},
		"an outside object":          {[]string{"Pod a needs=Secret/s", "Pod b"}, map[int][]int{0: {2}, 1: nil, 2: nil}},
		"one that a wave may make":   {[]string{"Pod a wave=1 needs=Secret/s", "Widget w"}, map[int][]int{0: {1, 2}, 1: nil, 2: {1}}},
		"a Namespace moves up":       {[]string{"Pod a wave=-1", "Namespace shop"}, map[int][]int{0: nil, 1: nil}},
		"a late Namespace's objects": {[]string{"Pod a", "Namespace shop needs=Namespace/other"}, map[int][]int{0: {1, 2}, 1: {2}, 2: nil}},
	} {
		inputs := chart(c.lines...)
		p := planOf(t, inputs)
		assert.Equal(t, c.want, awaitedBefore(p.Steps), name)
		for i, before := range c.want {
			assert.Equal(t, before != nil, p.Turn(i).Late, name)
			for _, earlier := range before {
				assert.True(t, p.Turn(earlier).Awaited, name)
			}
		}
	}
}

func TestDependentObjectsKeepTheirStages(t *testing.T) {
	p := planOf(t, chart("Pod web needs=Widget/db", "ConfigMap web needs=Widget/db", "Widget db", "ServiceAccount web"))
	assert.Equal(t, []string{"[3]", "[2] after step [0]", "[1] after step [0] after the waits of [2]", "[0] after step [2 0]"}, describe(p.Steps))
}

func TestAnOrderThatCannotBeKept(t *testing.T) {
	for message, lines := range map[string][]string{
		"it needs Pod shop/b, which needs Pod shop/a": {"Pod a needs=Pod/b", "Pod b needs=Pod/a"},
		"cycle: it needs Pod shop/a":                  {"Pod a needs=Pod/a"},
		"which needs Namespace shop":                  {"Namespace shop needs=Pod/a", "Pod a"},
		"in the later wave 1":                         {"Pod a needs=Pod/b", "Pod b wave=1"},
		"runs once all else is ready":                 {"Pod a needs=Job/b", "Job b hook=post-install"},
		"Pod shop/a, which is written after":          {"Pod a", "Job b hook=pre-install needs=Pod/a"},
		"Job shop/a, which is written after":          {"Job a hook=pre-install weight=1", "Job b hook=pre-install needs=Job/a"},
	} {
		inputs := chart(lines...)
		_, err := Apply(inputs, core.Active(inputs), bothDeploys)
		require.ErrorIs(t, err, await.ErrInvalid, message)
		assert.ErrorContains(t, err, message)
	}
}

func TestHooksRunInHelmsOrder(t *testing.T) {
	p := planOf(t, chart(
		"Job a hook=pre-install weight=10", "Job b hook=pre-upgrade", "ServiceAccount b hook=pre-install,post-install", "Job z hook=pre-install weight=-1",
		"Job a2 hook=pre-install needs=Secret/outside", "Namespace shop", "Namespace old live", "Pod web needs=Job/b,Secret/outside",
	))
	assert.Equal(t, []string{"[5]"}, describe(p.First))
	assert.Equal(t, []int{3, 8, 4, 2, 1, 0}, p.Pre)
	assert.Equal(t, []string{"[6]", "[7] after step [0]"}, describe(p.Steps))
	assert.Equal(t, []int{2}, p.Post)
	assert.True(t, p.Turn(7).Late)

	p = planOf(t, chart("Job a hook=pre-install argo-wave=-9", "Job b hook=pre-install weight=-1", "Job c hook=pre-install wave=-2", "Job d argo-hook=PreSync argo-wave=-3"))
	assert.Equal(t, []int{3, 2, 1, 0}, p.Pre, "Helm ignores Argo CD's wave")
}

func TestAnyOrderIsKeptOrRefused(t *testing.T) {
	kinds := []string{"ServiceAccount", "ConfigMap", "Pod", "Widget"}
	rapid.Check(t, func(t *rapid.T) {
		kindOf := rapid.SliceOfN(rapid.SampledFrom(kinds), 1, 8).Draw(t, "kinds")
		var lines []string
		for i, kind := range kindOf {
			line := fmt.Sprintf("%s o%d wave=%d", kind, i, rapid.IntRange(0, 1).Draw(t, "wave"))
			if other := rapid.IntRange(-8, len(kindOf)-1).Draw(t, "needs"); other >= 0 {
				line += fmt.Sprintf(" needs=%s/o%d", kindOf[other], other)
			}
			lines = append(lines, line)
		}
		inputs := chart(lines...)
		p, err := Apply(inputs, core.Active(inputs), Events{})
		if err != nil {
			require.ErrorContains(t, err, "cycle")
			return
		}
		before := awaitedBefore(p.Steps)
		require.Len(t, before, len(inputs))
		for i, in := range inputs {
			for other, candidate := range inputs {
				if candidate.Order.Wave < in.Order.Wave || slices.Contains(in.Order.DependsOn, core.KeyOf(candidate.Ref)) {
					require.Contains(t, before[i], other)
				}
			}
		}
	})
}

func TestThePlanGrowsNoFasterThanTheInput(t *testing.T) {
	var lines []string
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf("Pod p%d wave=%d needs=Pod/p%d", i+1, i/1000, i))
	}
	size := 0
	for _, step := range planOf(t, chart(lines...)).Steps {
		size += len(step.Objects) + len(step.After) + len(step.AfterWaits)
	}
	assert.Less(t, size, 5*len(lines))
}

func TestWhichDeleteHooksRun(t *testing.T) {
	hooked := []string{"Job before hook=pre-delete", "Job after hook=post-delete"}
	for name, c := range map[string]struct {
		others []string
		want   Deletion
	}{
		"with all there":         {[]string{"Pod web live", "Namespace shop live"}, Deletion{Pre: []int{0}, Main: []int{2}, Post: []int{1}, Last: []int{3}}},
		"with only a Namespace":  {[]string{"Pod web", "Namespace shop live"}, Deletion{Main: []int{2}, Post: []int{1}, Last: []int{3}, Needless: []int{0}}},
		"with nothing":           {[]string{"Pod web"}, Deletion{Main: []int{2}, Needless: []int{0, 1}}},
		"with no Namespace":      {[]string{"Namespace other live", "Namespace shop"}, Deletion{Main: []int{2, 3}, Needless: []int{0, 1}}},
		"after one that failed":  {[]string{"Pod web", "Job z hook=post-delete live"}, Deletion{Main: []int{2}, Post: []int{1, 3}, Needless: []int{0}}},
		"with no other manifest": {nil, Deletion{Pre: []int{0}, Post: []int{1}}},
	} {
		assert.Equal(t, c.want, DeleteWithHooks(chart(slices.Concat(hooked, c.others)...), false), name)
	}
	assert.Equal(t, Deletion{Main: []int{0, 1}}, DeleteWithHooks(chart(hooked...), true))
}

func TestWhichRefusalsTheRunMayCure(t *testing.T) {
	const denied = `pods "app" is forbidden: ValidatingAdmissionPolicy 'limits' with binding 'limits' denied request: too large`
	for name, c := range map[string]struct {
		others  []string // the first changes
		message string
		want    bool
	}{
		"an unrelated change":    {[]string{"ConfigMap app"}, denied, false},
		"an unrelated account":   {[]string{"ServiceAccount app"}, denied, false},
		"its Namespace":          {[]string{"Namespace shop"}, denied, true},
		"an earlier wave":        {[]string{"ConfigMap c wave=-1"}, denied, true},
		"an unchanged wave":      {[]string{"ConfigMap c", "ConfigMap d wave=-1"}, denied, false},
		"a later wave":           {[]string{"ResourceQuota q wave=1"}, "exceeded quota: q", false},
		"a quota":                {[]string{"ResourceQuota app"}, "exceeded quota: app", true},
		"its account":            {[]string{"ServiceAccount app"}, `error looking up service account shop/app: serviceaccount "app" not found`, true},
		"what a webhook names":   {[]string{"Secret tls"}, `admission webhook "a" denied the request: no such secret: shop/tls.`, true},
		"a policy's parameters":  {[]string{"ConfigMap c"}, "no params found for policy binding", true},
		"what a hook may make":   {[]string{"Job j hook=pre-install"}, `serviceaccount "x" not found`, true},
		"a hook, and a policy":   {[]string{"Job j hook=pre-install"}, denied, false},
		"a namespace, misspelt ": {[]string{"ConfigMap c"}, `namespaces "shop" not found`, false},
	} {
		inputs := chart(append([]string{"Pod app"}, c.others...)...)
		assert.Equal(t, c.want, planOf(t, inputs).Cures(inputs, []int{0, 1}).Admission(0, c.message), name)
	}
}

func TestWhoHoldsAPortOrAHost(t *testing.T) {
	refused := chart("Service new")[0]
	old := &unstructured.Unstructured{Object: map[string]any{
		"metadata": map[string]any{"name": "old", "namespace": "shop"},
		"spec":     map[string]any{"ports": []any{map[string]any{"port": int64(80), "nodePort": int64(30080)}}, "hostnames": []any{"shop.example"}},
	}}
	for message, want := range map[string]bool{
		"Invalid value: 30080: provided port is already allocated": true,
		"Invalid value: 30081: provided port is already allocated": false,
		`host "shop.example" is taken`:                             true,
		"the path is already defined in shop/old":                  true,
		"port 80 is not allowed":                                   false,
		"exceeded quota: services":                                 true,
	} {
		assert.Equal(t, want, Holds(old, refused, message), message)
	}
}
