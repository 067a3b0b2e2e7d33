package cluster

import (
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// The garbage collector takes up to 30 s to learn of a new CRD, so these tests do its work for custom resources.

const cleanupFinalizer = "example.com/cleanup"

// idleWorkload has no pods, and so is ready at once.
func idleWorkload(d deployer, kind, name string) *unstructured.Unstructured {
	return d.object(`apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {replicas: 0, selector: {matchLabels: {app: %[2]s}},
		template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: app, image: app}]}}}`, kind, name)
}

// unawaitedGadget is ready once it is stored.
func unawaitedGadget(d deployer, name string) *unstructured.Unstructured {
	return d.object(`apiVersion: NS.example.com/v1, kind: Gadget, metadata: {name: %s, annotations: {kubeawait.io/skip: "create,update"}}`, name)
}

func withCleanup(object *unstructured.Unstructured) *unstructured.Unstructured {
	object.SetFinalizers([]string{cleanupFinalizer})
	return object
}

// madeBeneath writes an object as the operator of its owner would, and returns it as stored.
func (d deployer) madeBeneath(owner, object *unstructured.Unstructured) *unstructured.Unstructured {
	object.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: owner.GetAPIVersion(), Kind: owner.GetKind(), Name: owner.GetName(), UID: owner.GetUID()}})
	return d.live(d.made(object))
}

// cleansUp removes a live object's finalizer, and deletes it in case no one has.
func (d deployer) cleansUp(live *unstructured.Unstructured) {
	_, err := resourceClient(live).Patch(d.ctx(), live.GetName(), types.JSONPatchType, []byte(`[{"op": "remove", "path": "/metadata/finalizers/0"}]`), metav1.PatchOptions{})
	assert.NoError(d, err)
	_ = resourceClient(live).Delete(d.ctx(), live.GetName(), metav1.DeleteOptions{})
}

func TestAControllerOutlastsWhatHoldsItsFinalizer(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(deployer, manifestList, apply.Options) (apply.Report, error){
		"by manifests": func(d deployer, all manifestList, options apply.Options) (apply.Report, error) {
			options.Release = ""
			return d.Delete(d.ctx(), all, options)
		},
		"by release": func(d deployer, _ manifestList, options apply.Options) (apply.Report, error) {
			return d.Delete(d.ctx(), nil, options)
		},
		"by a prune": func(d deployer, _ manifestList, options apply.Options) (apply.Report, error) {
			options.Prune = true
			return d.Apply(d.ctx(), manifestList{configMap("stays", "")}, options)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			d.made(gadgetCRD(d, "size"))
			parent, late := unawaitedGadget(d, "parent"), annotated(withCleanup(configMap("late", "")), "argocd.argoproj.io/sync-wave", "1")
			service := withCleanup(d.object(`apiVersion: v1, kind: Service, metadata: {name: service}, spec: {clusterIP: None}`))
			all := manifestList{idleWorkload(d, "Deployment", "operator"), parent, service, late}
			d.applies(d.options("r"), all...)
			// These are by the object whose wait they hold up.
			holders := map[string]*unstructured.Unstructured{
				"late": d.live(late), "service": d.live(service), "parent": d.madeBeneath(d.live(parent), withCleanup(unawaitedGadget(d, "child"))),
			}

			var cleaned sync.Map
			options := d.options("r")
			options.OnProgress = func(item apply.Item) {
				if strings.Contains(item.Result.Message, cleanupFinalizer) || strings.Contains(item.Result.Message, "Gadget child") {
					if _, again := cleaned.LoadOrStore(item.Ref.Name, true); !again {
						d.cleansUp(holders[item.Ref.Name])
					}
				}
			}
			mustFollow := map[string][]string{"parent": {"late"}, "service": {"late"}, "operator": {"late", "service", "parent"}}
			watched := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
				for _, holder := range mustFollow[path.Base(r.URL.Path)] {
					assert.True(t, r.Method != http.MethodDelete || d.live(holders[holder]) == nil, "%s was deleted before %s", r.URL.Path, holders[holder].GetName())
				}
				return next.RoundTrip(r)
			})
			d.actions(remove(watched, all, options))
			assert.Nil(t, d.live(all[0]))
		})
	}
}

func TestACRDThatNeedsItsControllerGoesFirst(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"", "r"} {
		t.Run("release "+release, func(t *testing.T) {
			d := newDeployer(t)
			crd, operator := gadgetCRD(d, "size"), idleWorkload(d, "Deployment", "operator")
			all, holder := manifestList{crd, operator}, crd
			if release != "" {
				withCleanup(crd)
			}
			d.applies(d.options(release), all...)
			if release != "" {
				all = nil
			} else {
				holder = d.made(withCleanup(unawaitedGadget(d, "theirs")))
			}
			live, options := d.live(holder), d.options(release)
			cleanUp := sync.OnceFunc(func() {
				assert.Nil(t, d.live(operator).GetDeletionTimestamp())
				d.cleansUp(live)
			})
			options.OnProgress = func(item apply.Item) {
				if item.Ref.Name == crd.GetName() && strings.Contains(item.Result.Message, "finalizer") {
					cleanUp()
				}
			}
			d.actions(d.Delete(d.ctx(), all, options))
			assert.Nil(t, d.live(operator))
		})
	}
}

func TestTheWaitForACustomResourceOutlastsThePodsOfAWorkloadThatHasGone(t *testing.T) {
	d := newDeployer(t)
	d.made(gadgetCRD(d, "size"))
	cache := d.live(d.made(unawaitedGadget(d, "cache")))
	set := d.madeBeneath(cache, idleWorkload(d, "StatefulSet", "set"))
	pod := d.madeBeneath(set, withCleanup(d.object(`apiVersion: v1, kind: Pod, metadata: {name: pod}, spec: {nodeSelector: {pool: none}, containers: [{name: app, image: app}]}`)))
	d = d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		if r.Method == http.MethodDelete {
			body, _ := r.GetBody()
			sent, _ := io.ReadAll(body)
			assert.Contains(t, string(sent), `"propagationPolicy":"Background"`)
		}
		return next.RoundTrip(r)
	})
	removed, err := d.Remove(d.ctx(), cache, apply.RemoveOptions{})
	require.NoError(t, err)
	_ = resourceClient(set).Delete(d.ctx(), "set", metav1.DeleteOptions{})

	deletionOutlasts(t, d, removed, pod)
}

func TestTheWaitOutlastsThosePodsAfterAHostsOwnDeleteRequest(t *testing.T) {
	d := newDeployer(t)
	d.made(gadgetCRD(d, "size"))
	cache := d.live(d.made(unawaitedGadget(d, "cache")))
	set := d.madeBeneath(cache, idleWorkload(d, "StatefulSet", "set"))
	pod := d.madeBeneath(set, withCleanup(d.object(`apiVersion: v1, kind: Pod, metadata: {name: pod}, spec: {nodeSelector: {pool: none}, containers: [{name: app, image: app}]}`)))
	require.NoError(t, resourceClient(cache).Delete(d.ctx(), "cache", metav1.DeleteOptions{}))
	_ = resourceClient(set).Delete(d.ctx(), "set", metav1.DeleteOptions{})
	deletionOutlasts(t, d, cache, pod)
}

// deletionOutlasts awaits a deletion, and lets the pod go only once the wait has named it.
func deletionOutlasts(t *testing.T, d deployer, removed, pod *unstructured.Unstructured) {
	cleanUp := sync.OnceFunc(func() { d.cleansUp(pod) })
	result, err := d.Waiter().Delete(d.ctx(), removed, await.OnProgress(func(p await.Progress) {
		if strings.Contains(p.Message, "Pod pod") {
			cleanUp()
		}
	}))
	require.NoError(t, err)
	assert.True(t, result.Confirmed)
	assert.Nil(t, d.live(pod))
}

func TestARepeatedDeletionAwaitsWhatIsLeftOfACustomResource(t *testing.T) {
	t.Parallel()
	for name, repeat := range map[string]func(deployer, manifestList, apply.Options) error{
		"by manifests": func(d deployer, all manifestList, options apply.Options) error {
			options.Release = ""
			_, err := d.Delete(d.ctx(), all, options)
			return err
		},
		"by release": func(d deployer, _ manifestList, options apply.Options) error {
			_, err := d.Delete(d.ctx(), nil, options)
			return err
		},
		"by a prune": func(d deployer, _ manifestList, options apply.Options) error {
			options.Prune = true
			_, err := d.Apply(d.ctx(), manifestList{configMap("stays", "")}, options)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			d.made(gadgetCRD(d, "size"))
			all := manifestList{idleWorkload(d, "Deployment", "operator"), unawaitedGadget(d, "cache")}
			d.applies(d.options("r"), all...)
			cache := d.live(all[1])
			child := d.madeBeneath(cache, withCleanup(configMap("child", "")))
			require.NoError(t, resourceClient(cache).Delete(d.ctx(), "cache", metav1.DeleteOptions{}))

			options, cleanUp := d.options("r"), sync.OnceFunc(func() {
				assert.Nil(t, d.live(all[0]).GetDeletionTimestamp(), "the finalizer needs the operator")
				d.cleansUp(child)
			})
			options.OnProgress = func(item apply.Item) {
				if strings.Contains(item.Result.Message, "ConfigMap child") {
					cleanUp()
				}
			}
			require.NoError(t, repeat(d, all, options))
			assert.Nil(t, d.live(child))
			assert.Nil(t, d.live(all[0]))
		})
	}
}

func TestRemoveReturnsACustomResourceThatHasLeftDependents(t *testing.T) {
	d := newDeployer(t)
	d.made(gadgetCRD(d, "size"))
	cache := d.live(d.made(unawaitedGadget(d, "cache")))
	pod := d.madeBeneath(cache, withCleanup(d.object(`apiVersion: v1, kind: Pod, metadata: {name: pod}, spec: {nodeSelector: {pool: none}, containers: [{name: app, image: app}]}`)))
	require.NoError(t, resourceClient(cache).Delete(d.ctx(), "cache", metav1.DeleteOptions{}))
	successor := d.live(d.made(unawaitedGadget(d, "cache")))
	theirs := d.madeBeneath(successor, configMap("theirs", ""))

	removed, err := d.Remove(d.ctx(), cache, apply.RemoveOptions{})
	require.NoError(t, err)
	deletionOutlasts(t, d, removed, pod)
	assert.NotNil(t, d.live(successor))
	assert.NotNil(t, d.live(theirs))

	removed, err = d.Remove(d.ctx(), cache, apply.RemoveOptions{})
	require.NoError(t, err)
	assert.Nil(t, removed)
}
