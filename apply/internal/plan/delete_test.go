package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/apply/internal/core"
)

// liveObjects takes "Kind name", then words such as wave=1, needs=Kind/name and finalizer=x, and after "|" more YAML.
func liveObjects(t *testing.T, descriptions ...string) (r Removal) {
	groups := map[string]string{
		"Deployment": "apps", "StatefulSet": "apps", "Ingress": "networking.k8s.io", "RoleBinding": "rbac.authorization.k8s.io",
		"CustomResourceDefinition": core.CRD.Group, "APIService": core.APIService.Group, "ValidatingWebhookConfiguration": "admissionregistration.k8s.io",
		"Widget": "a.io", "Gadget": "b.io",
	}
	clusterWide := []string{"Namespace", "PersistentVolume", "CustomResourceDefinition", "APIService", "ValidatingWebhookConfiguration"}
	for i, description := range descriptions {
		head, body, _ := strings.Cut(description, "|")
		words, live, annotations := strings.Fields(head), &unstructured.Unstructured{}, map[string]string{}
		if body == "" && groups[words[0]] == "apps" {
			body = "spec: {template: {spec: {}}}"
		}
		require.NoError(t, yaml.Unmarshal([]byte("{"+body+"}"), &live.Object))
		live.SetAPIVersion(strings.TrimPrefix(groups[words[0]]+"/v1", "/"))
		live.SetKind(words[0])
		live.SetName(words[1])
		for _, word := range words[2:] {
			key, value, _ := strings.Cut(word, "=")
			switch kind, _, _ := strings.Cut(value, "/"); key {
			case "wave":
				annotations["kubeawait.io/wave"] = value
			case "needs":
				annotations[core.DependsOnKey] += groups[kind] + "/namespaces/shop/" + value + ","
			case "finalizer":
				live.SetFinalizers(append(live.GetFinalizers(), value))
			case "in":
				live.SetNamespace(value)
			}
		}
		in, err := core.Parse(live, "shop")
		require.NoError(t, err)
		if slices.Contains(clusterWide, words[0]) {
			in = in.WithoutNamespace()
		}
		live.SetAnnotations(annotations)
		in.Live = live
		r.Inputs, r.Going = append(r.Inputs, in), append(r.Going, i)
	}
	return r
}

// timeline plays the steps with requests that take an instant, and waits that take long. In its result "," parts
// the requests, and ";" stands for a wait.
func timeline(t *testing.T, r Removal, steps []core.Step) string {
	const wait = 1000
	stepAt, objectAt := make([]int, len(steps)), map[int]int{}
	for range len(steps) + 1 {
		for s, step := range steps {
			for _, earlier := range step.After {
				stepAt[s] = max(stepAt[s], stepAt[earlier]+min(1, len(step.Objects)))
			}
			for _, i := range step.AfterWaits {
				stepAt[s] = max(stepAt[s], (objectAt[i]/wait+1)*wait+wait/2)
			}
			for _, i := range step.Objects {
				objectAt[i] = stepAt[s]
			}
		}
	}
	var all []int
	for _, step := range steps {
		all = append(all, step.Objects...)
	}
	require.Len(t, objectAt, len(all), "an object is deleted twice")
	slices.Sort(all)
	var text string
	last := 0
	for _, group := range ranked(all, func(i int) int { return objectAt[i] }) {
		var names []string
		for _, i := range group {
			names = append(names, r.Inputs[i].Ref.Name)
		}
		at := objectAt[group[0]] / wait
		require.Less(t, at, len(steps), "the steps wait for each other")
		text, last = text+map[bool]string{true: "; ", false: ", "}[at > last]+strings.Join(names, " "), at
	}
	return text[2:]
}

func TestOrderOfDeletion(t *testing.T) {
	const (
		operator   = "Deployment operator"
		held       = " finalizer=a.io/cleanup"
		definition = "CustomResourceDefinition crd | spec: {group: a.io, names: {kind: Widget}}"
		binding    = "RoleBinding binding | subjects: [{kind: ServiceAccount, name: operator}]"
		mountsKey  = "volumes: [{name: v, secret: {secretName: key}}]"
		mountsData = "| spec: {template: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}}"
		claim      = "PersistentVolumeClaim data finalizer=kubernetes.io/pvc-protection"
	)
	for name, c := range map[string]struct {
		objects []string
		want    string
		// standoff is "held / users".
		standoff string
	}{
		"the stages in reverse": {objects: []string{"Namespace shop", "ConfigMap config", operator, "Widget w"}, want: "w, operator, config, shop"},
		"with its CRD":          {objects: []string{definition, operator, "Widget w"}, want: "w; operator, crd"},
		"with its APIService":   {objects: []string{"APIService api | spec: {group: a.io, service: {name: api}}", "Widget w"}, want: "w; api"},
		"with a local API":      {objects: []string{"APIService api | spec: {group: a.io}", "Widget w"}, want: "w, api"},

		"waves":             {objects: []string{"Deployment db wave=-1", "Deployment app", "ConfigMap config wave=2"}, want: "config; app; db"},
		"a malformed wave":  {objects: []string{"Deployment db wave=first", "Deployment app"}, want: "db app"},
		"a dependency":      {objects: []string{"Deployment db", "Deployment app needs=Deployment/db", "Deployment other", "Secret key"}, want: "app other; db, key"},
		"against the stage": {objects: []string{"Deployment db", "Secret key needs=Deployment/db"}, want: "key; db"},
		"a cycle":           {objects: []string{"Deployment a needs=Deployment/b", "Deployment b needs=Deployment/a needs=Deployment/b"}, want: "b; a"},
		"against the wave":  {objects: []string{"Deployment a needs=Deployment/b", "Deployment b wave=1 needs=nonsense"}, want: "b; a"},
		"a Namespace and a CRD outlast their earliest objects": {
			objects: []string{"Namespace shop", definition, "Widget w wave=-1", "Secret key"}, want: "key; w; shop crd",
		},
		"a PVC goes with its pods": {objects: []string{claim + " wave=1", "Deployment app" + mountsData}, want: "app, data"},

		"a finalizer":            {objects: []string{operator, binding, "Widget w" + held}, want: "w; operator, binding"},
		"on a built-in kind":     {objects: []string{operator, "Ingress web" + held, "Service lb" + held, "Service plain"}, want: "web lb; operator, plain"},
		"Kubernetes' own":        {objects: []string{claim, "Deployment app" + mountsData, "Service lb finalizer=service.kubernetes.io/load-balancer-cleanup"}, want: "app, data lb"},
		"held by other kinds":    {objects: []string{operator, "Widget class" + held, "Gadget gateway"}, want: "class gateway; operator"},
		"a controller's own key": {objects: []string{operator, "Secret key" + held, "Widget w" + held}, want: "w; key; operator"},
		"a webhook's Service": {
			objects: []string{"Service hook" + held, "Widget w" + held, "ValidatingWebhookConfiguration check | webhooks: [{clientConfig: {service: {namespace: shop, name: hook}}}]"},
			want:    "w; hook; check",
		},
		"a workload that depends on a holder": {objects: []string{operator, "Widget db" + held, "Deployment app needs=Widget/db"}, want: "app; db; operator"},
		"a controller that does":              {objects: []string{operator + " needs=Gadget/key", "Gadget key" + held, "Widget w" + held}, want: "w; operator; key"},
		"one that depends on a plain object":  {objects: []string{operator + " needs=Gadget/cert", "Gadget cert", "Widget w" + held}, want: "w; operator; cert"},
		"a PVC that depends on a holder":      {objects: []string{operator, "Widget pool" + held, claim + " needs=Widget/pool", "Deployment app" + mountsData}, want: "app; data; pool; operator"},
		"a Namespace":                         {objects: []string{operator + " in=system", "Namespace shop" + held, "Secret key"}, want: "key; shop; operator"},

		"a Secret in use": {
			objects: []string{operator, "Secret key" + held, "Deployment app | spec: {template: {spec: {" + mountsKey + "}}}"}, want: "key, app; operator", standoff: "[1] / [2]",
		},
		"in use by what has rights": {
			objects: []string{binding, "Secret key" + held, operator + "| spec: {template: {spec: {serviceAccountName: operator, " + mountsKey + "}}}"}, want: "key; operator, binding",
		},
		"a volume in use": {
			objects: []string{operator, "PersistentVolume disk" + held, claim + "| spec: {volumeName: disk}", "Deployment app" + mountsData},
			want:    "disk data, app; operator", standoff: "[1 2] / [3]",
		},
		"a StatefulSet's PVC": {
			objects: []string{"PersistentVolumeClaim data-db-0" + held, "StatefulSet db | spec: {volumeClaimTemplates: [{metadata: {name: data}}]}"},
			want:    "data-db-0, db", standoff: "[0] / [1]",
		},
		"a guard against a use that does not show": {
			objects: []string{operator + "| spec: {template: {spec: {serviceAccountName: operator}}}", "Widget profile finalizer=a.io/in-use", "Deployment app"},
			want:    "profile, app; operator", standoff: "[1] / [2]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := liveObjects(t, c.objects...)
			plan, standoff := r.Delete(r.Going), ""
			for _, s := range plan.Standoffs {
				standoff += fmt.Sprint(s.Held, " / ", s.Users)
			}
			assert.Equal(t, c.want, timeline(t, r, plan.Steps))
			assert.Equal(t, c.standoff, standoff)
		})
	}
}

func TestWhatIsNotChosenOrNotAnInputOrdersADeletionToo(t *testing.T) {
	r := liveObjects(t, "CustomResourceDefinition crd | spec: {group: a.io, names: {kind: Widget}}", "Deployment operator", "Widget w", "Gadget g")
	assert.Equal(t, "w; operator", timeline(t, r, r.Delete([]int{1, 2}).Steps), "its CRD goes later")
	r.HoldsBeneath = map[int]bool{0: true, 3: true}
	assert.Equal(t, "g; operator", timeline(t, r, r.Delete([]int{1, 3}).Steps), "a dependent has a finalizer")
	assert.Equal(t, "w; crd; operator", timeline(t, r, r.Delete([]int{0, 1, 2}).Steps), "an object of the CRD has one")
}

func TestBefore(t *testing.T) {
	r := liveObjects(t, "Namespace shop finalizer=a.io/cleanup", "Deployment operator in=system", "Secret key", "Secret late in=system wave=1")
	assert.Equal(t, []int{3, 2}, r.Before([]int{1, 2, 3}, []int{0}))
	assert.Empty(t, r.Before([]int{1}, []int{0}))
}

func TestStepsOfADeletionDoNotGrowFasterThanTheObjects(t *testing.T) {
	var objects []string
	for i := range 500 {
		objects = append(objects, fmt.Sprintf("Widget w%d finalizer=a.io/cleanup", i), fmt.Sprintf("Secret s%d", i), fmt.Sprintf("Deployment d%d needs=Secret/s%d", i, i))
	}
	r, edges := liveObjects(t, objects...), 0
	for _, step := range r.Delete(r.Going).Steps {
		edges += len(step.After) + len(step.AfterWaits)
	}
	assert.LessOrEqual(t, edges, 2*len(objects))
}
