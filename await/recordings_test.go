package await_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/internal/play"
)

// recordedTimeout is the length of most recordings.
const recordedTimeout = 100 * s

// The seconds follow from the rules and the recording, as each comment shows.
var recordings = map[string]struct {
	reason error
	second int
	cause  string
}{
	"healthy":         {nil, 7, ""},  // ready at 2.8, held 5
	"sidecar-healthy": {nil, 9, ""},  // ready at 4.9, held 5
	"slow-readiness":  {nil, 10, ""}, // its probe passes at 10.4
	"crash-once":      {nil, 15, ""}, // ready at 5.2 after a restart, held 10
	"crash-twice":     {nil, 28, ""}, // ready at 18.4 after a restart, held 10
	"late-secret-env": {nil, 34, ""}, // ready at 29.3, held 5
	"liveness-passes": {nil, 35, ""}, // ready at 2.1, held for three probes
	"retry-postponed": {nil, 33, ""}, // the second pull is at 27.2; ready at 28.4, held 5
	"completes":       {nil, 5, ""},

	"access-granted-late": {nil, 187, ""}, // at 116, after the fourth pull

	"invalid-image-name": {await.ErrFailed, 3, "InvalidImageName"},       // at once
	"run-as-non-root":    {await.ErrFailed, 3, "image will run as root"}, // at once
	"image-not-found":    {await.ErrFailed, 21, "nope: not found"},       // from 1.8, for 20
	"image-denied":       {await.ErrFailed, 176, "403 Forbidden"},        // the first pull after 2 minutes
	"image-never-pull":   {await.ErrFailed, 23, "imagePullPolicy"},       // from 3.6, for 20
	"missing-secret-env": {await.ErrFailed, 63, `"absent" not found`},    // from 3.6, for 60

	// The third end of the container, or 15 s after the first.
	"no-such-command":  {await.ErrFailed, 17, "/no/such/binary"},
	"exits-zero":       {await.ErrFailed, 19, "should keep running"},
	"init-crash":       {await.ErrFailed, 19, `init container "setup" keeps crashing (exit code 3, 3 times)`},
	"crash-loop":       {await.ErrFailed, 20, `container "app" keeps crashing (exit code 1, 3 times)`},
	"oom-killed":       {await.ErrFailed, 20, "OOMKilled"},
	"crash-after-3s":   {await.ErrFailed, 27, "exit code 2"},
	"post-start-fails": {await.ErrFailed, 33, "lifecycle hook"},

	"termination-message": {await.ErrFailed, 17, "licence expired"},
	"sidecar-blocks":      {await.ErrFailed, 22, `container "proxy" keeps crashing`},
	"startup-probe-kills": {await.ErrFailed, 26, "keeps being killed by its startup probe (exit code 0, 3 times)"},
	"liveness-kills":      {await.ErrFailed, 35, "keeps being killed by its liveness probe (exit code 137, 3 times)"},

	"liveness-kills-slowly":                 {await.ErrFailed, 116, "keeps being killed by its liveness probe"}, // ready throughout
	"liveness-kills-after-warnings-ran-out": {await.ErrFailed, 105, "keeps being killed by its liveness probe"},

	"fails-beside-sidecars": {await.ErrFailed, 9, `: container "app" crashed (exit code 1)`},

	"fails":    {await.ErrFailed, 5, "exit code 4"},
	"deadline": {await.ErrFailed, 13, "DeadlineExceeded"},

	"init-hangs":               {await.ErrTimeout, 100, `init container "migrate" has not finished`},
	"slow-download":            {await.ErrTimeout, 100, `image "127.0.0.1:5000/team/app:1" is still downloading`},
	"never-ready":              {await.ErrTimeout, 100, "database unreachable"},
	"registry-down":            {await.ErrTimeout, 100, "connection refused"},
	"registry-throttled":       {await.ErrTimeout, 100, "429 Too Many Requests"},
	"missing-configmap-volume": {await.ErrTimeout, 100, `configmap "absent" not found`},
	"unschedulable":            {await.ErrTimeout, 100, "Insufficient cpu"},
	"rejected-by-node":         {await.ErrTimeout, 100, "OutOfcpu"}, // its controller would replace it
}

type recordedStep struct {
	At      float64
	Created time.Time
	Spec    corev1.PodSpec
	Status  *corev1.PodStatus
	Event   *corev1.Event
}

var timestamps = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`)

// recording returns the steps of a file, with its timestamps moved to begin at now.
func recording(t *testing.T, name string, now time.Time) []recordedStep {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "kubelet", name+".jsonl"))
	require.NoError(t, err)
	var created time.Time
	data = timestamps.ReplaceAllFunc(data, func(text []byte) []byte {
		at, err := time.Parse(time.RFC3339, string(text))
		require.NoError(t, err)
		if created.IsZero() {
			created = at
		}
		return []byte(now.Add(at.Sub(created)).Format(time.RFC3339))
	})
	var steps []recordedStep
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var step recordedStep
		if err := decoder.Decode(&step); err == io.EOF {
			return steps
		} else if err != nil {
			t.Fatal(err)
		}
		steps = append(steps, step)
	}
}

// replay writes a workload whose pods all do as recorded, and whose status follows them.
func (sc scene) replay(name, kind string, edits ...func(object)) (object, *play.Rollout) {
	// A step is several writes at one instant. Without a lag the engine could
	// give its verdict between two of them, and word it differently from run to run.
	for _, stream := range []string{"deployments", "statefulsets", "daemonsets", "replicasets", "pods", "replicationcontrollers", "jobs", "events"} {
		sc.Lag(stream, time.Microsecond)
	}
	steps := recording(sc.t, name, sc.now())
	written := sc.Write(manifest(kind, "web", "", append(edits, podSpec(steps[0].Spec))...))
	r := play.New(sc, written)
	r.All(*steps[1].Status)
	r.Report(counts{Total: r.Want, Updated: r.Want})
	var next func(steps []recordedStep)
	began := sc.Elapsed()
	next = func(steps []recordedStep) {
		if len(steps) == 0 {
			return
		}
		sc.After(began+time.Duration(steps[0].At*float64(s))-sc.Elapsed(), func() {
			replayStep(sc, r, kind, steps[0])
			next(steps[1:])
		})
	}
	next(steps[2:])
	return written, r
}

func replayStep(sc scene, r *play.Rollout, kind string, step recordedStep) {
	if recorded := step.Event; recorded != nil {
		for _, pod := range r.Pods {
			event := play.Warning(pod, sc.now(), int(recorded.Count), recorded.Reason, recorded.Message)
			event.Name, event.InvolvedObject.FieldPath = pod.GetName()+"."+recorded.Name, recorded.InvolvedObject.FieldPath
			event.Type = cmp.Or(recorded.Type, event.Type)
			sc.Put(event)
		}
		return
	}
	r.All(*step.Status)
	ready := slices.ContainsFunc(step.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
	switch phase := step.Status.Phase; {
	case kind == "Job" && phase == corev1.PodFailed:
		r.Report(counts{}, condition("Failed", "True", "BackoffLimitExceeded", "Job has reached the specified backoff limit", sc.now()))
	case kind == "Job" && phase == corev1.PodSucceeded, kind != "Job" && ready:
		r.Finish()
	default:
		r.Report(counts{Total: r.Want, Updated: r.Want})
	}
}

func TestKubeletRecordings(t *testing.T) {
	files, err := filepath.Glob("testdata/kubelet/*.jsonl")
	require.NoError(t, err)
	require.Len(t, files, len(recordings)+2) // the next two tests have the others
	for name := range recordings {
		kinds := append([]string{"Pod"}, rollingKinds...)
		switch {
		case recording(t, name, time.Unix(0, 0).UTC())[0].Spec.RestartPolicy == corev1.RestartPolicyNever:
			kinds = []string{"Pod", "Job"}
		case strings.Contains(name, "image") || name == "missing-secret-env":
			kinds = append(kinds, "Job")
		}
		t.Run(name, func(t *testing.T) {
			each(t, kinds, func(sc scene, kind string) {
				want := recordings[name]
				if name == "rejected-by-node" && kind == "Pod" { // nothing replaces it
					want.reason, want.second = await.ErrFailed, 0
				}
				limit := 2 * recordedTimeout
				if errors.Is(want.reason, await.ErrTimeout) {
					limit = recordedTimeout
				}
				written, _ := sc.replay(name, kind)
				result, err := sc.client.Creation(sc.t.Context(), written, await.Timeout(limit))
				require.ErrorIs(sc.t, err, want.reason)
				require.Equal(sc.t, want.second, int(sc.Elapsed().Seconds()), "%s: %v", result.Message, err)
				if want.reason != nil {
					var e *await.Error
					require.ErrorAs(sc.t, err, &e)
					require.Contains(sc.t, e.Explain(), want.cause)
				}
			})
		})
	}
}

func TestPodsNewImageIsMissing(t *testing.T) {
	stage(t, func(sc scene) {
		written, _ := sc.replay("new-image-missing", "Pod")
		wait := sc.start(sc.client.Update, sc.Get(written), await.Previous(manifest("Pod", "web", "app:1")))
		// The first pull is reported at 1.3. From the second on, the status says CrashLoopBackOff in between.
		require.Contains(sc.t, wait.failure().Message, "cannot be pulled: not found")
		require.Equal(sc.t, 21, int(wait.at.Seconds()))
	})
}

func TestStatusShowsAFailedPullOnceEventsHaveRunOut(t *testing.T) {
	each(t, []string{"Pod", "StatefulSet"}, func(sc scene, kind string) {
		written, _ := sc.replay("image-missing-for-minutes", kind)
		wait := sc.start(sc.client.Update, sc.Get(written))
		require.ErrorIs(sc.t, wait.failure(), await.ErrFailed)
		require.Equal(sc.t, 150, int(wait.at.Seconds()))
	})
}
