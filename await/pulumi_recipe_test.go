package await_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
)

// docs/pulumi-kubernetes.md quotes the next two functions.

// keepPulumi is an option for await.NewForClients. Pass awaiters.Stored() for the other kinds.
func keepPulumi(otherKinds awaiters.Awaiter) await.ClientOption {
	var kinds []schema.GroupKind
	for kind := range strings.FieldsSeq(`Deployment.apps StatefulSet.apps DaemonSet.apps Job.batch Pod ReplicationController
		Service Ingress.networking.k8s.io PersistentVolume PersistentVolumeClaim ResourceQuota Secret`) {
		kinds = append(kinds, schema.ParseGroupKind(kind))
	}
	rules := awaiters.Only(kinds...)
	rules.SetFallback(otherKinds)

	rules.Wrap(schema.GroupVersionKind{Group: "apps", Kind: "Deployment"}, func(s awaiters.Snapshot, v awaiters.Verdict) awaiters.Verdict {
		paused, _, _ := unstructured.NestedBool(s.Live.Object, "spec", "paused")
		if paused && s.Live.GetAnnotations()["deployment.kubernetes.io/revision"] == "1" && s.Condition("Available").Status == "True" {
			return awaiters.Ready.Because("paused at its first revision")
		}
		if v.State == awaiters.Failed { // ProgressDeadlineExceeded
			v.State = awaiters.Progressing
		}
		return v
	})
	rules.Wrap(schema.GroupVersionKind{Kind: "PersistentVolumeClaim"}, func(s awaiters.Snapshot, v awaiters.Verdict) awaiters.Verdict {
		if phase, _, _ := unstructured.NestedString(s.Live.Object, "status", "phase"); phase == "Bound" {
			return awaiters.Ready.Because("bound")
		}
		return v
	})
	serviceRule := rules.Lookup(schema.GroupVersionKind{Kind: "Service"}).Creation
	rules.Wrap(schema.GroupVersionKind{Kind: "Service"}, func(s awaiters.Snapshot, v awaiters.Verdict) awaiters.Verdict {
		seen := s.Related[discoveryv1.SchemeGroupVersion.WithResource("endpointslices")].Objects
		hasEndpoints := func(o metav1.Object) bool { return len(o.(*discoveryv1.EndpointSlice).Endpoints) > 0 }
		if len(seen) > 0 && !slices.ContainsFunc(seen, hasEndpoints) {
			s.Settings.EndpointsIfAny = false
			v = serviceRule(s)
			v.Holds = append(v.Holds, awaiters.Hold{Key: "no-ip", For: 10 * time.Second, Message: "no pod has an IP yet"})
		}
		return v
	})

	return await.WithDefaults(await.UseRegistry(rules), await.IgnoreAnnotations(), await.KeepManagedFields(), await.NoFailFast(),
		await.StableFor(0), await.WaitSuspended(), await.Set("superseded", "follow"), await.Set("endpoints", "if-any"))
}

// afterWrite gives the options for Creation and Update. Take skip and timeout from the inputs, as before.
func afterWrite(written *unstructured.Unstructured, skip bool, timeout time.Duration) []await.Option {
	if skip || written.GetDeletionTimestamp() != nil {
		return []await.Option{await.Skip()}
	}
	waitFor, kind := written.GetAnnotations()["pulumi.com/waitFor"], written.GroupVersionKind().GroupKind().String()
	if waitFor == "" && (kind == "Job.batch" || kind == "Pod") && timeout > time.Minute {
		timeout = 365 * 24 * time.Hour // pulumi-kubernetes restarts this timeout every minute
	}
	return []await.Option{await.Set("wait-for", waitFor), await.Timeout(timeout)}
}

// ending is when a wait ends, and its reason if that is no success.
type ending struct {
	at     time.Duration
	reason error
}

var pulumiRecipeCases = map[string]struct {
	// play makes the write and returns its response.
	play            func(scene) object
	kept, byDefault ending
}{
	"a built-in kind that Pulumi does not await": {
		play:      func(sc scene) object { return rolledOutAfter(sc, time.Minute, manifest("ReplicaSet", "web", "v1")) },
		byDefault: ending{at: time.Minute},
	},
	"a custom resource that is not ready": {
		play: func(sc scene) object {
			return sc.Put(plain("example.com/v1", "Widget", "w", set([]any{fields{"type": "Ready", "status": "False"}}, "status", "conditions")))
		},
		byDefault: ending{timeout, await.ErrTimeout},
	},
	"waitFor on a kind that is not awaited": {
		play: func(sc scene) object {
			written := sc.Write(plain("example.com/v1", "Widget", "w", annotate("pulumi.com/waitFor", "jsonpath={.status.url}")))
			sc.After(time.Minute, func() { sc.Edit(written, set("https://w.example", "status", "url")) })
			return written
		},
		kept: ending{at: time.Minute}, byDefault: ending{at: time.Minute},
	},
	"a timeout that someone else put on the object": {
		play: func(sc scene) object {
			return rolledOutAfter(sc, time.Minute, manifest("Deployment", "web", "v1", annotate("pulumi.com/timeoutSeconds", "30")))
		},
		kept: ending{at: time.Minute}, byDefault: ending{30 * s, await.ErrTimeout},
	},
	"an image that is pushed late": {
		play: func(sc scene) object {
			written, r := sc.rollOut(manifest("Deployment", "web", "v1"))
			sc.After(s, func() {
				r.FailPull(sc.now(), 1)
				sc.Clock().Sleep(14 * s)
				r.FailPull(sc.now(), 2)
			})
			sc.After(5*time.Minute, func() { sc.complete(r) })
			return written
		},
		kept: ending{at: 5 * time.Minute}, byDefault: ending{21 * s, await.ErrFailed},
	},
	"pods without a probe": {
		play: func(sc scene) object {
			return rolledOutAfter(sc, time.Minute, manifest("Deployment", "web", "v1", withoutProbe))
		},
		kept: ending{at: time.Minute}, byDefault: ending{at: time.Minute + 5*s},
	},
	"a rollout that passes its progress deadline": {
		play: func(sc scene) object {
			written, r := sc.rollOut(manifest("Deployment", "web", "v1", set(int64(30), "spec", "progressDeadlineSeconds")))
			sc.After(30*s, func() {
				r.Report(counts{Total: 1, Updated: 1}, condition("Progressing", "False", "ProgressDeadlineExceeded", "", sc.now()))
			})
			sc.After(time.Minute, func() { sc.complete(r) })
			return written
		},
		kept: ending{at: time.Minute}, byDefault: ending{30 * s, await.ErrFailed},
	},
	"someone else's image": {
		play: func(sc scene) object {
			written, _ := sc.rollOut(manifest("Deployment", "web", "v1"))
			sc.After(10*s, func() { rolledOutAfter(sc, 50*s, manifest("Deployment", "web", "v2")) })
			return written
		},
		kept: ending{at: time.Minute}, byDefault: ending{10 * s, await.ErrSuperseded},
	},
	"a Deployment that someone pauses at its first revision": {
		play:      func(sc scene) object { return pausedAtRevision(sc, "1") },
		kept:      ending{at: 10 * s},
		byDefault: ending{timeout, await.ErrTimeout},
	},
	"a Deployment that someone pauses at a later revision": {
		play: func(sc scene) object { return pausedAtRevision(sc, "2") },
		kept: ending{timeout, await.ErrTimeout}, byDefault: ending{timeout, await.ErrTimeout},
	},
	"a Job that starts suspended": {
		play: func(sc scene) object {
			return rolledOutAfter(sc, time.Minute, manifest("Job", "migrate", "v1", set(true, "spec", "suspend")))
		},
		kept: ending{at: time.Minute},
	},
	"a Job that outlasts its timeout": {
		play: func(sc scene) object { return rolledOutAfter(sc, timeout+s, manifest("Job", "migrate", "v1")) },
		kept: ending{at: timeout + s}, byDefault: ending{timeout, await.ErrTimeout},
	},
	"a Pod that outlasts its timeout": {
		play: func(sc scene) object { return rolledOutAfter(sc, timeout+s, manifest("Pod", "web", "v1")) },
		kept: ending{at: timeout + s}, byDefault: ending{timeout, await.ErrTimeout},
	},
	"a PVC that is being resized": {
		play: func(sc scene) object {
			return sc.Put(plain("v1", "PersistentVolumeClaim", "data", set("2Gi", "spec", "resources", "requests", "storage"),
				set(fields{"phase": "Bound", "capacity": fields{"storage": "1Gi"}}, "status"),
				set([]any{fields{"type": "Resizing", "status": "True"}}, "status", "conditions")))
		},
		byDefault: ending{timeout, await.ErrTimeout},
	},
	"an object that is being deleted": {
		play: func(sc scene) object {
			return sc.Put(plain("v1", "ConfigMap", "settings", markDeleted(sc.now(), "example.com/hold")))
		},
		byDefault: ending{0, await.ErrGone},
	},
	"a Service whose pod is ready late": {
		play: func(sc scene) object {
			written, setEndpoints := serviceBeforeItsPod(sc)
			sc.After(5*s, func() { setEndpoints(fields{"conditions": fields{"ready": false}}) })
			sc.After(time.Minute, func() { setEndpoints(fields{"conditions": fields{"ready": true}}) })
			return written
		},
		kept: ending{at: time.Minute},
	},
	"a Service whose pod gets no IP": {
		play: func(sc scene) object {
			written, _ := serviceBeforeItsPod(sc)
			return written
		},
		kept: ending{at: 10 * s},
	},
	"a load balancer with neither endpoints nor an address": {
		play: func(sc scene) object {
			written, _ := serviceBeforeItsPod(sc, set("LoadBalancer", "spec", "type"))
			return written
		},
		kept: ending{timeout, await.ErrTimeout}, byDefault: ending{timeout, await.ErrTimeout},
	},
}

func TestPulumiRecipe(t *testing.T) {
	for name, c := range pulumiRecipeCases {
		t.Run(name+"/kept", func(t *testing.T) {
			stage(t, func(sc scene) {
				written := c.play(sc)
				c.kept.require(sc.start(sc.Client(keepPulumi(awaiters.Stored())).Creation, written, afterWrite(written, false, timeout)...))
			})
		})
		t.Run(name+"/by default", func(t *testing.T) {
			stage(t, func(sc scene) { c.byDefault.require(sc.start(sc.client.Creation, c.play(sc))) })
		})
	}
}

func TestPulumiRecipeTakesSkipAndTimeoutFromTheProvider(t *testing.T) {
	stage(t, func(sc scene) {
		client := sc.Client(keepPulumi(awaiters.Stored()))
		written, _ := sc.rollOut(manifest("Job", "migrate", "v1"))
		sc.start(client.Creation, written, afterWrite(written, true, timeout)...).succeeds(0)
		sc.start(client.Creation, written, afterWrite(written, false, 30*s)...).ends(await.ErrTimeout, 30*s)
	})
}

func TestPulumiRecipeKeepsManagedFields(t *testing.T) {
	stage(t, func(sc scene) {
		managers := set([]any{fields{"manager": "pulumi-kubernetes", "operation": "Apply"}}, "metadata", "managedFields")
		written := rolledOutAfter(sc, s, manifest("Deployment", "web", "v1", managers))
		kept, byDefault := sc.start(sc.Client(keepPulumi(awaiters.Stored())).Creation, written), sc.start(sc.client.Creation, written)
		require.Equal(t, "pulumi-kubernetes", kept.succeeds(s).Object.GetManagedFields()[0].Manager)
		require.Empty(t, byDefault.succeeds(s).Object.GetManagedFields())
	})
}

func (e ending) require(p *pending) {
	p.sc.t.Helper()
	if e.reason == nil {
		p.succeeds(e.at)
		return
	}
	p.ends(e.reason, e.at)
}

func rolledOutAfter(sc scene, d time.Duration, m object) object {
	written, r := sc.rollOut(m)
	sc.After(d, func() { sc.complete(r) })
	return written
}

// pausedAtRevision writes a Deployment that is paused 10 s later, with its old pod available and no new one.
func pausedAtRevision(sc scene, revision string) object {
	written := sc.Write(manifest("Deployment", "web", "v2"))
	sc.After(10*s, func() {
		paused := sc.Edit(written, set(true, "spec", "paused"))
		status := fields{"observedGeneration": paused.GetGeneration(), "replicas": int64(1), "availableReplicas": int64(1)}
		condition("Available", "True", "MinimumReplicasAvailable", "", sc.now())(status)
		sc.Edit(written, func(u object) {
			annotate("deployment.kubernetes.io/revision", revision)(u)
			set(status, "status")(u)
		})
	})
	return written
}

// serviceBeforeItsPod writes a Service whose selector matches a pod that is starting. Its EndpointSlice is empty.
func serviceBeforeItsPod(sc scene, edits ...func(object)) (written object, setEndpoints func(...any)) {
	sc.rollOut(manifest("Deployment", "web", "v1"))
	slice := sc.Put(plain("discovery.k8s.io/v1", "EndpointSlice", "web-1", set("web", "metadata", "labels", discoveryv1.LabelServiceName)))
	written = sc.Write(plain("v1", "Service", "web", append(edits, set("web", "spec", "selector", "app"))...))
	return written, func(endpoints ...any) { sc.Edit(slice, set(endpoints, "endpoints")) }
}
