package cluster

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

// hook annotates an object with its events and, unless that is empty, its delete policy.
func hook(object *unstructured.Unstructured, events, policy string) *unstructured.Unstructured {
	if policy != "" {
		annotated(object, "helm.sh/hook-delete-policy", policy)
	}
	return annotated(object, "helm.sh/hook", events)
}

func namedJob(name, image string) *unstructured.Unstructured {
	object := job(image)
	object.SetName(name)
	return object
}

func TestHooksRunAroundTheRollout(t *testing.T) {
	d := newDeployer(t)
	migrate, web := hook(namedJob("migrate", sandbox.ImageHealthy), "pre-install,pre-upgrade", ""), deployment("web", sandbox.ImageHealthy)
	smoke := hook(d.object(`apiVersion: v1, kind: Pod, metadata: {name: smoke}, spec: {restartPolicy: Never, containers: [{name: a, image: %q}]}`,
		sandbox.ImageHealthy), "post-install", "")
	chart := manifestList{web, smoke, migrate}
	tapped := d.tapped(func(r *http.Request, next http.RoundTripper) (*http.Response, error) {
		switch name := r.URL.Path[len(r.URL.Path)-4:]; {
		case r.Method != http.MethodPatch || isDryRun(r):
		case name == "/web":
			assert.EqualValues(t, 1, d.number(migrate, "succeeded"))
		case name == "moke":
			assert.EqualValues(t, 1, d.number(web, "availableReplicas"))
		}
		return next.RoundTrip(r)
	})
	assert.Equal(t, []string{"web created", "smoke created", "migrate created"}, tapped.applies(d.pruning(), chart...))
	phase, _, _ := unstructured.NestedString(d.live(smoke).Object, "status", "phase")
	assert.Equal(t, "Succeeded", phase)

	first, options := d.live(migrate).GetUID(), d.pruning()
	options.Await = []await.Option{await.Skip()} // as under Helm, a hook is awaited all the same
	assert.Equal(t, []string{"web unchanged", "smoke skipped", "migrate replaced"}, tapped.applies(options, chart...))
	assert.NotEqual(t, first, d.live(migrate).GetUID())
	assert.NotNil(t, d.live(smoke), "a hook that did not run this time is not pruned")

	d.actions(d.Delete(d.ctx(), nil, d.options("r")))
	assert.Nil(t, d.live(migrate))
}

func TestHooksFollowTheirWeightsAndDeletePolicies(t *testing.T) {
	d, writes := newDeployer(t).journalled()
	chart := manifestList{
		configMap("app", ""),
		annotated(hook(configMap("a", ""), "pre-install,pre-upgrade", "hook-succeeded"), "helm.sh/hook-weight", "5"),
		hook(configMap("c", ""), "pre-install,pre-upgrade", ""),
		hook(configMap("b", ""), "pre-install,post-install,pre-upgrade", "before-hook-creation,hook-succeeded"),
		hook(configMap("d", ""), "post-install,post-upgrade", "hook-failed"),
	}
	d.applies(d.pruning(), chart...)
	assert.Equal(t, "+b +c +a -a -b +app +b +d -b", writes())
	d.applies(d.pruning(), chart...)
	assert.Equal(t, "+b -c +c +a -a -b +app +d", writes())

	assert.Empty(t, d.outdated(d.options("r")), "a finished hook is no drift")
	assert.Empty(t, d.outdated(d.options("r"), chart...))
	assert.Empty(t, d.outdated(d.options(""), chart...))
	d.actions(d.Wait(d.ctx(), nil, d.options("r")))
	d.actions(d.Wait(d.ctx(), chart, d.options("")))
	report, err := d.Diff(d.ctx(), chart, d.pruning())
	require.NoError(t, err)
	for _, item := range report.Items {
		assert.Empty(t, item.Diff)
	}

	options := d.pruning()
	options.NoHooks = true
	d.applies(options, chart...)
	assert.Equal(t, "+app", writes())
}

func TestAFailedHookStopsTheRolloutAndTheInstallGoesOn(t *testing.T) {
	d, writes := newDeployer(t).journalled()
	chart := func(image, policy string) manifestList {
		return manifestList{
			configMap("app", ""), hook(configMap("account", ""), "pre-install", "hook-succeeded"), hook(namedJob("init", image), "pre-install", policy),
			hook(configMap("upgrade", ""), "pre-upgrade", ""),
		}
	}
	_, err := d.Apply(d.ctx(), chart(sandbox.ImageJobFails, "hook-failed"), d.options("r"))
	var failure *await.Error
	require.ErrorAs(t, err, &failure)
	assert.Contains(t, failure.Explain(), sandbox.CrashLog)
	assert.NotContains(t, failure.Explain(), "kubectl", "its pod is gone")
	assert.Equal(t, "+account +init -init -account", writes())
	report, err := d.Status(d.ctx(), nil, d.options("r"))
	require.Error(t, err)
	assert.Contains(t, report.Items[2].Why, "did not run to its end")

	_, err = d.Apply(d.ctx(), chart(sandbox.ImageJobFails, "hook-succeeded"), d.options("r"))
	require.ErrorIs(t, err, await.ErrFailed)
	assert.Equal(t, "+account +init -account", writes())

	d.applies(d.options("r"), chart(sandbox.ImageHealthy, "hook-succeeded")...)
	assert.Equal(t, "+account -init +init -init -account +app", writes())
	d.applies(d.options("r"), chart(sandbox.ImageHealthy, "hook-succeeded")...)
	assert.Equal(t, "+upgrade +app", writes())
}

func TestAFailedPostHookLeavesTheReleaseOutdated(t *testing.T) {
	d := newDeployer(t)
	chart := manifestList{configMap("app", ""), hook(job(sandbox.ImageJobFails), "post-install", "hook-failed")}
	_, err := d.Apply(d.ctx(), chart, d.options("r"))
	require.ErrorIs(t, err, await.ErrFailed)
	_, err = d.Status(d.ctx(), chart, d.options("r"))
	require.ErrorIs(t, err, apply.ErrOutdated)
	_, err = d.Wait(d.ctx(), nil, d.options("r"))
	require.Error(t, err)
}

func TestWhichApplyIsAnInstall(t *testing.T) {
	const install, upgrade = "+install", "+upgrade"
	for name, c := range map[string]struct {
		release       string
		existing      manifestList
		takeOwnership bool
		want          string
	}{
		"with no release":             {"", nil, false, install + " " + upgrade},
		"with nothing there":          {"r", nil, true, install},
		"beside a shared object":      {"r", manifestList{configMap("a", "")}, false, install},
		"beside what was kept":        {"r", manifestList{annotated(configMap("kept", ""), "helm.sh/resource-policy", "keep")}, true, install},
		"over all of the application": {"r", manifestList{configMap("a", ""), secret("b", "horse")}, false, upgrade},
		"taking ownership":            {"r", manifestList{configMap("a", "")}, true, upgrade},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDeployer(t)
			for _, object := range c.existing {
				d.made(object)
			}
			options := d.options(c.release)
			options.TakeOwnership = c.takeOwnership
			report, err := d.Apply(d.ctx(), manifestList{
				hook(configMap("install", ""), "pre-install", ""), hook(configMap("upgrade", ""), "pre-upgrade", ""),
				configMap("a", ""), secret("b", "horse"), annotated(configMap("kept", ""), "helm.sh/resource-policy", "keep"),
			}, options)
			require.NoError(t, err)
			ran := ""
			for _, item := range report.Items {
				if item.Hook != "" && item.Action == apply.Created {
					ran += " +" + item.Ref.Name
				}
			}
			assert.Equal(t, " "+c.want, ran)
		})
	}
}

func TestAKilledApplyWithHooksConverges(t *testing.T) {
	// The writes: register, a hook, its Job, their deletions, the object, a later hook, complete the inventory, record the install.
	for n := 1; n <= 9; n++ {
		t.Run(fmt.Sprint("after write ", n), func(t *testing.T) {
			d := newDeployer(t)
			chart := manifestList{
				configMap("app", ""), hook(secret("a", "horse"), "pre-install", "hook-succeeded"),
				hook(job(sandbox.ImageHealthy), "pre-install", "hook-succeeded"), hook(configMap("z", ""), "post-install", ""),
			}
			victim, ctx := killedAfterWrite(d, n)
			_, err := victim.Apply(ctx, chart, d.pruning())
			require.ErrorIs(t, err, context.Canceled)
			d.applies(d.pruning(), chart...)
			assert.ElementsMatch(t, []string{"app", "z", "kubeawait-release-r"}, d.leftovers())
			assert.Nil(t, d.live(chart[2]))
			assert.Empty(t, d.outdated(d.options("r"), chart...))
		})
	}
}

func TestAHookDeletesNothingThatMustStay(t *testing.T) {
	d, writes := newDeployer(t).journalled()
	const always, policy = "pre-install,pre-upgrade", "before-hook-creation,hook-succeeded"
	d.made(secret("theirs", "horse"))
	d.applies(d.options("other"), configMap("others", ""))
	claim := d.object(`apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, annotations: {kubeawait.io/skip: "true"}},
		spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`)
	chart := manifestList{
		configMap("twin", ""), hook(configMap("twin", "early"), always, policy), hook(claim, always, policy), hook(gadgetCRD(d, "size"), always, policy),
		hook(annotated(configMap("kept", ""), "helm.sh/resource-policy", "keep"), always, policy),
		hook(secret("theirs", "horse"), always, policy),
	}
	for range 2 {
		d.applies(d.pruning(), chart...)
		assert.NotContains(t, " "+writes(), " -")
	}
	d.actions(d.Delete(d.ctx(), nil, d.options("r")))
	assert.Equal(t, "-twin", writes())

	_, err := d.Apply(d.ctx(), manifestList{hook(configMap("others", ""), always, policy)}, d.options("r"))
	require.ErrorContains(t, err, "it belongs to the release "+d.namespace+"/other")

	migrate := hook(job(sandbox.ImageHealthy), always, "")
	d.applies(d.options("other"), migrate)
	for _, release := range []string{"r", ""} {
		_, err := d.Apply(d.ctx(), manifestList{migrate}, d.options(release))
		require.ErrorContains(t, err, "it belongs to the release "+d.namespace+"/other")
	}
}

func TestAnEarlierApplyLeavesALaterOnesHook(t *testing.T) {
	d := newDeployer(t)
	chart := manifestList{configMap("app", ""), hook(configMap("hook", ""), "pre-install,pre-upgrade", "")}
	d.applies(d.options("r"), chart...)
	var later *unstructured.Unstructured
	earlier := interruptedBefore(d, http.MethodDelete, "/hook", func() {
		applyMeanwhile(d, "r", chart...)
		later = d.live(chart[1])
	})
	_, err := earlier.Apply(d.ctx(), chart, d.options("r"))
	require.Error(t, err)
	assert.Equal(t, later.GetUID(), d.live(chart[1]).GetUID())
	assert.Empty(t, d.outdated(d.options("r"), chart...))
}

func TestDeleteHooks(t *testing.T) {
	d, writes := newDeployer(t).journalled()
	chart := func(image string) manifestList {
		return manifestList{
			configMap("app", ""), hook(namedJob("backup", image), "pre-delete", "hook-succeeded"), hook(configMap("after", ""), "post-delete", "hook-succeeded"),
		}
	}
	good := chart(sandbox.ImageHealthy)
	d.applies(d.options("r"), good...)
	_, err := d.Delete(d.ctx(), chart(sandbox.ImageJobFails), d.options(""))
	require.ErrorIs(t, err, await.ErrFailed)
	assert.Equal(t, "+app +backup", writes(), "a failed hook stops the deletion")

	d.actions(d.Delete(d.ctx(), good, d.options("")))
	assert.Equal(t, "-backup +backup -backup -app +after -after", writes())
	assert.Equal(t, []string{"app", "backup skipped", "after skipped"}, d.actions(d.Delete(d.ctx(), good, d.options(""))))

	d.applies(d.options("r"), good...)
	report, err := d.Delete(d.ctx(), nil, d.options("r"))
	assert.Equal(t, []string{"backup skipped", "after skipped", "app deleted"}, d.actions(report, err))
	assert.Contains(t, report.Items[0].Result.Warnings[0], "is not run")
}

func TestADeleteHookLeavesAnotherReleasesJob(t *testing.T) {
	for name, theirs := range map[string]*unstructured.Unstructured{
		"an ordinary one": job(sandbox.ImageHealthy), "a hook": hook(job(sandbox.ImageHealthy), "pre-install", ""),
	} {
		t.Run(name, func(t *testing.T) {
			d, writes := newDeployer(t).journalled()
			chart := manifestList{configMap("app", ""), hook(job(sandbox.ImageHealthy), "pre-delete", "")}
			d.applies(d.options("other"), theirs)
			d.applies(d.options("r"), chart...)
			writes()
			_, err := d.Delete(d.ctx(), chart, d.options(""))
			require.Error(t, err)
			assert.Regexp(t, "it belongs to the release .*/other$", err.Error())
			assert.Empty(t, writes())
		})
	}
}

func TestAnApplyAfterADeletionByManifestsIsAnInstall(t *testing.T) {
	d := newDeployer(t)
	kept := annotated(secret("b", "horse"), "helm.sh/resource-policy", "keep")
	chart := manifestList{hook(configMap("install", ""), "pre-install,pre-delete", ""), configMap("a", ""), kept}
	d.applies(d.options("r"), chart...)
	d.actions(d.Delete(d.ctx(), chart[:2], d.options("")))
	assert.Equal(t, "install skipped", d.applies(d.options("r"), chart...)[0], "some of the application was left")

	assert.Contains(t, d.actions(d.Delete(d.ctx(), chart, d.options(""))), "b kept")
	assert.Equal(t, "install replaced", d.applies(d.options("r"), chart...)[0])
	assert.Equal(t, "install skipped", d.applies(d.options("r"), chart...)[0])
}

func TestWhichHooksAreAChange(t *testing.T) {
	d := newDeployer(t)
	generated := hook(namedJob("", sandbox.ImageHealthy), "pre-install,pre-upgrade", "")
	generated.SetGenerateName("migrate-")
	changed := func(chart manifestList) (names []string) {
		report, err := d.Diff(d.ctx(), chart, d.pruning())
		require.NoError(t, err)
		for _, item := range report.Items {
			if item.Diff != "" {
				names = append(names, item.Ref.Name)
			}
		}
		return names
	}
	chart := manifestList{configMap("twin", ""), hook(configMap("twin", "early"), "pre-install,pre-upgrade", ""), generated}
	d.applies(d.pruning(), chart...)
	assert.Empty(t, changed(chart))

	for _, policy := range []string{"hook-failed", "before-hook-creation"} {
		failing := slices.Concat(chart, manifestList{hook(job(sandbox.ImageJobFails), "post-upgrade", policy)})
		_, err := d.Apply(d.ctx(), failing, d.pruning())
		require.ErrorIs(t, err, await.ErrFailed)
		assert.Equal(t, []string{"job"}, changed(failing), "it has yet to succeed")
	}
}
