package await_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/play"
	"github.com/kubeawait/kubeawait/internal/shared"
)

// startAfterWrite awaits an object by its name, as the wait for a release does.
func (sc scene) startAfterWrite(u object) *pending {
	return sc.start(func(ctx context.Context, _ runtime.Object, options ...await.Option) (await.Result, error) {
		return sc.client.For(shared.AfterWrite(ctx), await.RefOf(u), options...)
	}, u)
}

func podAnnotation(key, value string) func(object) {
	return set(value, "spec", "template", "metadata", "annotations", key)
}

var inMesh = set("on", "spec", "template", "metadata", "labels", "mesh")

func TestTheFirstVersionStandsForAFinishedWrite(t *testing.T) {
	const restartedAt = "kubectl.kubernetes.io/restartedAt"
	web := func(image string, edits ...func(object)) object {
		return manifest("Deployment", "web", image, edits...)
	}
	owning := func(manager string, spec fields) any {
		return fields{"manager": manager, "operation": "Update", "fieldsType": "FieldsV1", "fieldsV1": fields{"f:spec": spec}}
	}
	annotation := func(key string) fields {
		return fields{"f:metadata": fields{"f:annotations": fields{"f:" + key: fields{}}}}
	}
	reloaded := func(checksum, reload string) object {
		managers := []any{
			owning("helm", fields{"f:selector": fields{}, "f:template": annotation("checksum")}),
			owning("reloader", fields{"f:template": annotation("reload")}),
		}
		return web("app:2", podAnnotation("checksum", checksum), podAnnotation("reload", reload), set(managers, "metadata", "managedFields"))
	}
	for name, c := range map[string]struct {
		ours, theirs object
		superseded   bool
	}{
		"scaling":                     {web("app:2"), web("app:2", replicas(3)), false},
		"a restart":                   {web("app:2"), web("app:2", podAnnotation(restartedAt, "noon")), false},
		"a second restart":            {web("app:2", podAnnotation(restartedAt, "dawn")), web("app:2", podAnnotation(restartedAt, "noon")), false},
		"an addition":                 {web("app:2"), web("app:2", inMesh), false},
		"another tool's annotation":   {reloaded("a", "1"), reloaded("a", "2"), false},
		"any write, on request":       {web("app:2", annotate("kubeawait.io/superseded", "follow")), web("app:1"), false},
		"another image":               {web("app:2"), web("app:1"), true},
		"a removal":                   {web("app:2", inMesh), web("app:2"), true},
		"a checksum":                  {web("app:2", podAnnotation("checksum", "b")), web("app:2", podAnnotation("checksum", "a")), true},
		"a checksum, among two tools": {reloaded("b", "1"), reloaded("a", "1"), true},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.healthy(web("app:1"))
				written, _ := sc.rollOut(c.ours)
				wait, byName := sc.startAfterWrite(written), sc.startFor(written)
				sc.until(3 * s)
				_, theirs := sc.rollOut(c.theirs)
				sc.until(5 * s)
				sc.complete(theirs)
				byName.succeeds(5 * s)
				if c.superseded {
					wait.ends(await.ErrSuperseded, 3*s)
				} else {
					wait.succeeds(5 * s)
				}
			})
		})
	}
}

func TestTheRollbackOfARemovalIsNoAddition(t *testing.T) {
	each(t, []string{"Deployment", "StatefulSet"}, func(sc scene, kind string) {
		sc.healthy(manifest(kind, "web", "app:1", inMesh))
		written, r := sc.rollOut(manifest(kind, "web", "app:1"))
		r.Report(counts{Total: 1, Available: 1})
		wait := sc.startAfterWrite(written)
		sc.until(3 * s)
		undone := play.New(sc, sc.Write(manifest(kind, "web", "app:1", inMesh)))
		undone.Report(counts{Total: 1, Updated: 1, Available: 1}, func(status fields) {
			status["currentRevision"], status["updateRevision"] = "earlier", "earlier"
		})
		wait.ends(await.ErrSuperseded, 3*s)
	})
}

func TestAWorkloadThatIsMadeAgainIsComparedWithTheFirst(t *testing.T) {
	stage(t, func(sc scene) {
		written, _ := sc.rollOut(manifest("Deployment", "web", "app:2"))
		wait := sc.startAfterWrite(written)
		sc.Remove(written)
		sc.until(s)
		sc.Write(manifest("Deployment", "web", "app:1"))
		wait.ends(await.ErrSuperseded, s)
	})
}

func TestALaggingCacheDoesNotStandForAFinishedWrite(t *testing.T) {
	stage(t, func(sc scene) {
		sc.proveWatches()
		_, old := sc.healthy(manifest("Deployment", "web", "app:1"))
		sc.crowd("Deployment")
		sc.Lag("deployments", 8*s)
		written := sc.Write(manifest("Deployment", "web", "app:2"))
		wait := sc.startAfterWrite(written)
		sc.until(3 * s)
		wait.waiting()

		old.RemovePods()
		sc.complete(play.New(sc, written))
		require.EqualValues(sc.t, 2, wait.succeeds(11*s).Object.GetGeneration())
	})
}
