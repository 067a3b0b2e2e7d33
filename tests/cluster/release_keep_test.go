package cluster

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	corev1 "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// kept returns "name: why" for each object that a successful call has left.
func (d deployer) kept(report apply.Report, err error) (lines []string) {
	d.Helper()
	require.NoError(d, err)
	for _, item := range report.Items {
		if item.Action == apply.Kept {
			lines = append(lines, strings.ReplaceAll(item.Ref.Name+": "+item.Result.Message, d.namespace, "NS"))
		}
	}
	return lines
}

func (d deployer) keptByDelete(release string) []string {
	d.Helper()
	return d.kept(d.Delete(d.ctx(), nil, d.options(release)))
}

func (d deployer) keptByPrune(manifests ...*unstructured.Unstructured) []string {
	d.Helper()
	return d.kept(d.Apply(d.ctx(), manifests, d.pruning()))
}

// made writes an object as another tool would.
func (d deployer) made(object *unstructured.Unstructured) *unstructured.Unstructured {
	d.Helper()
	_, err := d.Write(d.ctx(), object, apply.WriteOptions{Namespace: d.namespace, FieldManager: "another-tool"})
	require.NoError(d, err)
	return object
}

func allow(group string, resources ...string) []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{{APIGroups: []string{group}, Resources: resources, Verbs: []string{"*"}}}
}

func TestABadAnnotationOnALiveObjectHidesNoOther(t *testing.T) {
	for name, remove := range map[string]func(d deployer) (apply.Report, error){
		"prune": func(d deployer) (apply.Report, error) {
			return d.Apply(d.ctx(), manifestList{configMap("stays", "")}, d.pruning())
		},
		"delete": func(d deployer) (apply.Report, error) { return d.Delete(d.ctx(), nil, d.options("r")) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			d.applies(d.options("r"), configMap("stays", ""), configMap("kept", ""), configMap("unreadable", ""), configMap("owner", ""))
			for name, beside := range map[string]string{
				"kept": `"kubeawait.io/keep": "true"`, "unreadable": `"kubeawait.io/keep": "until-friday"`,
				"owner": `"pulumi.com/deletionPropagationPolicy": "orphan"`,
			} {
				d.edit(configMap(name, ""), "editor", `{"metadata": {"annotations": {"kubeawait.io/a-later-setting": "1", `+beside+`}}}`)
			}
			dependent := d.made(d.object(`apiVersion: v1, kind: ConfigMap, metadata: {name: dependent,
				ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: "%s"}]}`, d.live(configMap("owner", "")).GetUID()))

			report, err := remove(d)
			assert.ElementsMatch(t, []string{"kept: it is marked kubeawait.io/keep", "unreadable: it is marked kubeawait.io/keep"}, d.kept(report, err))
			assert.Nil(t, d.live(configMap("owner", "")))
			assert.NotNil(t, d.live(dependent))
			owner := report.Items[slices.IndexFunc(report.Items, func(item apply.Item) bool { return item.Ref.Name == "owner" })]
			require.Len(t, owner.Result.Warnings, 1)
			assert.Contains(t, owner.Result.Warnings[0], "ignoring kubeawait.io/a-later-setting")
		})
	}
}

func TestReleaseHonoursTheKeepMarksOfOtherTools(t *testing.T) {
	d := newDeployer(t)
	const argo = "argocd.argoproj.io/sync-options"
	stays := configMap("stays", "")
	d.applies(d.options("r"), stays, annotated(secret("helm", "only-copy"), "helm.sh/resource-policy", "keep"),
		annotated(configMap("unpruned", ""), argo, "Prune=false"), annotated(configMap("undeleted", ""), argo, "Delete=false"))
	assert.Equal(t, []string{"helm: it is marked helm.sh/resource-policy: keep", "unpruned: it is marked " + argo + ": Prune=false"}, d.keptByPrune(stays))
	assert.Equal(t, []string{"helm: it is marked helm.sh/resource-policy: keep"}, d.keptByDelete("r"))
	assert.Equal(t, []string{"helm"}, d.leftovers())
}

func TestReleaseLeavesANamespaceThatHoldsAnother(t *testing.T) {
	const held = "NS-x: Secret NS-x/orders of the release NS/orders would go with it"
	for name, c := range map[string]struct {
		rights sandbox.Rights
		says   string
		goes   bool
	}{
		"a role that lists everything":  {sandbox.Rights{Cluster: allow("*", "*")}, held, true},
		"a role that lists inventories": {sandbox.Rights{Cluster: allow("", "namespaces", "configmaps", "secrets", "persistentvolumeclaims")}, held, true},
		"a role that sees no Secrets":   {sandbox.Rights{Cluster: allow("", "namespaces", "configmaps")}, held, false},
		"a role that cannot tell": {
			sandbox.Rights{Cluster: allow("", "namespaces"), Namespace: allow("", "configmaps")}, "NS-x: it may hold other people's objects: configmaps is forbidden", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			space := d.object(`apiVersion: v1, kind: Namespace, metadata: {name: NS-x}`)
			d.applies(d.options("orders"), space, d.object(`apiVersion: v1, kind: Secret, metadata: {name: orders, namespace: NS-x}`))
			mail := d.as(cluster.Account(t, d.namespace, c.rights).Config)
			mail.applies(d.options("mail"), space, configMap("mail", ""))
			assert.Contains(t, strings.Join(mail.keptByDelete("mail"), "\n"), c.says)
			assert.Nil(t, d.live(configMap("mail", "")))
			_, err := d.Status(d.ctx(), nil, d.options("mail"))
			require.ErrorContains(t, err, "has been deleted")

			assert.Equal(t, []string{"NS-x: it no longer belongs to the release orders"}, d.keptByDelete("orders"))
			assert.Equal(t, c.goes, mail.keptByDelete("mail") == nil)
			assert.Equal(t, c.goes, d.live(space) == nil, "a repeated deletion takes what has become free")
		})
	}
}

func TestReleaseLeavesACRDWithObjectsOfOthers(t *testing.T) {
	d := newDeployer(t)
	crd, theirs := gadgetCRD(d, "size"), d.object(`apiVersion: NS.example.com/v1, kind: Gadget, metadata: {name: theirs}`)
	d.applies(d.options("r"), crd, configMap("config", ""))
	narrow := d.as(cluster.Account(t, d.namespace, sandbox.Rights{Cluster: allow("apiextensions.k8s.io", "*"), Namespace: allow("", "configmaps")}).Config)
	dry := d.options("r")
	dry.DryRun = true
	assert.Contains(t, strings.Join(d.kept(narrow.Delete(d.ctx(), nil, dry)), ""), "it may hold other people's objects")

	// It appears after the deletion has begun.
	late := interruptedBefore(d, http.MethodDelete, "/config", func() { d.made(theirs) })
	assert.Equal(t, []string{"gadgets.NS.example.com: Gadget NS/theirs would go with it"}, late.keptByDelete("r"))
	require.NotNil(t, d.live(theirs))

	gadgets := schema.GroupVersionResource{Group: d.namespace + ".example.com", Version: "v1", Resource: "gadgets"}
	require.NoError(t, cluster.Dynamic.Resource(gadgets).Namespace(d.namespace).Delete(d.ctx(), "theirs", metav1.DeleteOptions{}))
	assert.Empty(t, d.keptByDelete("r"))
	assert.Nil(t, d.live(crd))
	assert.Empty(t, d.leftovers())
}

func TestReleaseDeletesOnlyWhatItMade(t *testing.T) {
	writeOnly := sandbox.Rights{Namespace: append(allow("", "configmaps"), rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"create", "patch"}})}
	for name, rights := range map[string]sandbox.Rights{"a role that reads": {Namespace: allow("", "*")}, "a role that only writes": writeOnly} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			writer := d.as(cluster.Account(t, d.namespace, rights).Config)
			for _, name := range []string{"shared", "taken"} {
				d.made(d.object(`apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {theirs: only-copy}`, name))
			}
			d.applies(d.options(""), secret("earlier", "1"))
			all := manifestList{secret("shared", "1"), secret("taken", "1"), secret("earlier", "1"), secret("new", "1")}
			report, err := writer.Apply(d.ctx(), all, d.options("r"))
			require.NoError(t, err)
			assert.Contains(t, strings.Join(report.Items[0].Result.Warnings, ""), "--take-ownership")
			assert.Empty(t, d.outdated(d.options("r"), all...))

			// No later write may lose the mark, although each is then one of ours.
			d.applies(d.options(""), all[0])
			writer.applies(d.options("next"), all...)
			taking := d.options("next")
			taking.TakeOwnership = true
			writer.applies(taking, all[1])
			assert.Equal(t, []string{"shared: it existed before the release wrote to it, and no apply took ownership"}, d.keptByDelete("next"))
			assert.ElementsMatch(t, []string{"shared", "kubeawait-release-r"}, d.leftovers())
			assert.Len(t, d.live(all[0]).Object["data"], 2)
		})
	}
}

// addKey applies a ConfigMap with the annotation of the release r, as a person might who has copied a live object.
func addKey(d deployer, name string) {
	d.Helper()
	object := corev1.ConfigMap(name, d.namespace).WithAnnotations(map[string]string{"kubeawait.io/release": d.namespace + "/r"}).WithData(map[string]string{"added": "only-copy"})
	_, err := cluster.Client.CoreV1().ConfigMaps(d.namespace).Apply(d.ctx(), object, metav1.ApplyOptions{FieldManager: "kubectl"})
	require.NoError(d, err)
}

func TestReleaseTakesNothingFromThoseWhoCopyItsAnnotations(t *testing.T) {
	d := newDeployer(t)
	ours, theirs := configMap("ours", "1"), configMap("theirs", "1")
	d.applies(d.options("r"), ours)
	addKey(d, "ours")
	addKey(d, "theirs")
	d.applies(d.options("r"), ours, theirs)
	assert.Contains(t, d.live(ours).Object["data"], "added")
	assert.Contains(t, d.live(theirs).Object["data"], "added")

	// The inventory remembers what the object's owner wipes.
	d.edit(theirs, "controller", `{"metadata": {"annotations": null}}`)
	d.applies(d.options("r"), ours, theirs)
	assert.Equal(t, []string{"theirs: it existed before the release wrote to it, and no apply took ownership"}, d.keptByDelete("r"))
}

func TestReleaseLeavesAPriorityClassThatOthersUse(t *testing.T) {
	d := newDeployer(t)
	class, web := d.object(`apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: NS}, value: 1`), deployment("web", sandbox.ImageHealthy)
	d.applies(d.options("r"), class)
	require.NoError(t, unstructured.SetNestedField(web.Object, d.namespace, "spec", "template", "spec", "priorityClassName"))
	d.made(web)
	assert.Equal(t, []string{"NS: Deployment NS/web still needs it"}, d.keptByDelete("r"))
}

func TestReleaseDoesNotPruneAControllersCopyOfItsAnnotations(t *testing.T) {
	d := newDeployer(t)
	web := deployment("web", sandbox.ImageHealthy)
	d.applies(d.options("r"), web)
	sets, err := cluster.Client.AppsV1().ReplicaSets(d.namespace).List(d.ctx(), metav1.ListOptions{})
	require.NoError(t, err)
	serving := sets.Items[0]
	require.Equal(t, d.namespace+"/r", serving.Annotations["kubeawait.io/release"])

	// An apply that is killed after it has registered its objects leaves an entry for an object that it never wrote.
	victim, ctx := killedAfterWrite(d, 1)
	unchecked := d.options("r")
	unchecked.NoCheck = true
	_, err = victim.Apply(ctx, manifestList{web, d.object(`apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: %s}`, serving.Name)}, unchecked)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{serving.Name + ": its managed fields do not show that the release ever wrote it"}, d.keptByPrune(web))
}

// workloadRevision returns a ConfigMap and an account, and a workload whose pods start from them.
func workloadRevision(d deployer, n int, kind, strategy string) manifestList {
	return manifestList{
		d.object(`apiVersion: v1, kind: ConfigMap, metadata: {name: settings-%d}`, n),
		d.object(`apiVersion: v1, kind: ServiceAccount, metadata: {name: account-%d}`, n),
		d.object(`apiVersion: apps/v1, kind: %s, metadata: {name: db, annotations: {kubeawait.io/stable-for: 0s}}, spec: {replicas: 2, %s
			selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {serviceAccountName: account-%[3]d,
				containers: [{name: app, image: %q, envFrom: [{configMapRef: {name: settings-%[3]d}}]}]}}}`, kind, strategy, n, sandbox.ImageHealthy),
	}
}

func TestReleaseLeavesWhatOldPodsStartFrom(t *testing.T) {
	for kind, holdBack := range map[string]string{"StatefulSet": "updateStrategy: {rollingUpdate: {partition: 1}},", "Deployment": "paused: true,"} {
		t.Run(kind, func(t *testing.T) {
			d := newDeployer(t)
			dry := d.pruning()
			dry.DryRun = true
			d.applies(d.options("r"), workloadRevision(d, 1, kind, "")...)
			for _, options := range []apply.Options{dry, d.pruning()} {
				kept := d.kept(d.Apply(d.ctx(), workloadRevision(d, 2, kind, holdBack), options))
				require.Len(t, kept, 2)
				assert.Regexp(t, `^settings-1: \w+ NS/db-\w+ still needs it$`, kept[0])
				assert.Regexp(t, `^account-1: `, kept[1])
			}
			for _, options := range []apply.Options{dry, d.pruning()} {
				assert.Subset(t, d.applies(options, workloadRevision(d, 2, kind, "")...), []string{"settings-1 pruned", "account-1 pruned"})
			}
			assert.Empty(t, d.keptByDelete("r"), "the pods that need the rest go with it")
			assert.Empty(t, d.leftovers())
		})
	}
}

func TestReleaseIsNotPrunedAfterAFailedDownload(t *testing.T) {
	d := newDeployer(t)
	key, options := secret("db", "only-copy"), d.pruning()
	options.EmptySources = []string{"k8s/db.yaml"}
	d.applies(options, configMap("app", "1"), key)
	d.applies(options, configMap("app", "1"), key) // nothing would be pruned
	version := d.live(configMap("kubeawait-release-r", "")).GetResourceVersion()

	report, err := d.Apply(d.ctx(), manifestList{configMap("app", "2")}, options)
	require.ErrorIs(t, err, await.ErrInvalid)
	require.ErrorContains(t, err, "no objects in k8s/db.yaml, and the prune would delete Secret "+d.namespace+"/db")
	assert.Empty(t, report.Items)
	assert.Empty(t, d.outdated(d.options("r"), configMap("app", "1"), key))
	assert.Equal(t, version, d.live(configMap("kubeawait-release-r", "")).GetResourceVersion())
}

func TestARepeatedDeletionAwaitsTheReleasesOwnNamespace(t *testing.T) {
	d := newDeployer(t)
	d.namespace += "-own"
	home, store := d.object(`apiVersion: v1, kind: Namespace, metadata: {name: NS}`), configMap("kubeawait-release-r", "")
	d.applies(d.options("r"), home)
	stray := d.made(d.object(`apiVersion: v1, kind: ConfigMap, metadata: {name: stray, finalizers: [example.com/hold]}`))
	impatient := d.options("r")
	impatient.Await = []await.Option{await.Set("timeout", "1s")}
	_, err := d.Delete(d.ctx(), nil, impatient)
	require.ErrorIs(t, err, await.ErrTimeout)
	_, err = d.Wait(d.ctx(), manifestList{store}, apply.Options{Namespace: d.namespace, Until: apply.UntilGone})
	require.NoError(t, err)

	_, err = d.Delete(d.ctx(), nil, impatient)
	require.ErrorIs(t, err, await.ErrTimeout, "the inventory is gone, but not the Namespace")
	d.edit(stray, "controller", `{"metadata": {"finalizers": null}}`)
	d.actions(d.Delete(d.ctx(), nil, d.options("r")))
	assert.Nil(t, d.live(home))
}
