package release

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
)

const (
	service = "{apiVersion: v1, kind: Service, metadata: {name: web, labels: {v: a}}}"
	migrate = "{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}}"
	rights  = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: migrate, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}}"
)

func releaseOf(texts ...string) Resource {
	r := Resource{ID: ID{Namespace: "shop", Name: "app"}}
	for i, text := range texts {
		r.Texts = append(r.Texts, contents.Text{Index: i, Content: text, Unknown: text == "?"})
	}
	return r
}

// deployed returns a stored release of the Service and both hooks.
func deployed(change func(*Record)) Resource {
	r := releaseOf(service, migrate, rights)
	r.Record = Record{Holder: "h", Manager: apply.DefaultFieldManager, Members: []Member{{
		Ref: await.Ref{APIVersion: "v1", Kind: "Service", Namespace: "shop", Name: "web"}, Key: "Service/web", State: Ready, Addresses: []string{"10.0.0.1"},
	}}}
	if change != nil {
		change(&r.Record)
	}
	return r
}

func TestPlanOfARelease(t *testing.T) {
	const runs = "run the pre-upgrade hook Job migrate"
	same := releaseOf(service, migrate, rights)
	for title, c := range map[string]struct {
		stored, planned Resource
		want            []string
		mayMove         bool
	}{
		"a creation": {Resource{}, same, []string{"create Service web", "run the pre-install hook ServiceAccount migrate"}, true},
		"a label": {
			deployed(nil), releaseOf("{apiVersion: v1, kind: Service, metadata: {name: web, labels: {v: b}}}", migrate, rights),
			[]string{"update Service web: metadata.labels.v", runs}, false,
		},
		"a failure": {deployed(func(r *Record) { r.Failed = true }), same, []string{runs}, false},
		"lost health runs no hook": {
			deployed(func(r *Record) { r.Unready, r.Members[0].State = true, "Progressing" }), same, []string{"await Service web: it was last seen as Progressing"}, true,
		},
		"drift": {
			deployed(func(r *Record) { r.Members[0].State, r.Members[0].Drift = outdated, "it differs" }), same, []string{"repair Service web: it differs", runs}, true,
		},
		"a prune":                        {deployed(nil), releaseOf(migrate, rights), []string{runs, "prune Service web"}, false},
		"an unknown text prunes nothing": {deployed(nil), releaseOf("?", migrate, rights), []string{runs}, false},
	} {
		plan, err := NewPlan(c.stored, c.planned)
		require.NoError(t, err, title)
		assert.Equal(t, c.want, plan.Changes, title)
		assert.Equal(t, c.mayMove, len(plan.Members) == 1 && plan.Members[0].MayMove, title)
	}
}

func TestPlanHidesTheValuesOfSecrets(t *testing.T) {
	version := func(password string) Resource {
		r := releaseOf("{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: "+password+"}}",
			"{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {image: 'app:"+password+"'}}")
		r.Record.Members = []Member{{Ref: await.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "web"}, Key: "Pod/web", State: Ready}}
		return r
	}
	plan, err := NewPlan(version("swordfish"), version("hunter22"))
	require.NoError(t, err)
	assert.Contains(t, plan.Changes, "update Pod web: spec.image (app:[redacted] -> app:[redacted])")
}

func TestProblemsOfARelease(t *testing.T) {
	r := releaseOf("?", "\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {kubeawait.io/timout: 5m}}}")
	r.Name = "Shop"
	problems := r.Problems()
	require.Len(t, problems, 2)
	assert.Equal(t, "name", problems[0].Field)
	assert.Contains(t, problems[1].Message, "manifests[1]:2: ")

	_, err := NewPlan(deployed(nil), releaseOf(""))
	assert.ErrorContains(t, err, "gives no objects")
	for _, id := range []string{"", "shop", "shop/", "a/b/c"} {
		_, err := ParseID(id)
		assert.Error(t, err, id)
	}
}
