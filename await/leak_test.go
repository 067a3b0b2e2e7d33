package await_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/await/awaittest"
	"github.com/kubeawait/kubeawait/await/internal/play"
	"github.com/kubeawait/kubeawait/internal/secret/secrettest"
)

func secretWith(name, value string) object {
	return plain("v1", "Secret", name, set(base64.StdEncoding.EncodeToString([]byte(value)), "data", "key"))
}

// output is all the text of a wait that has failed.
func (p *pending) output() string {
	e := p.failure()
	return fmt.Sprint(e.Explain(), e.Wanted, e.Seen, e.Causes, p.progress, p.result.Progress, p.result.Causes, p.result.Warnings, p.result.Rule)
}

func widgetWith(sc scene, status fields) object {
	return sc.Put(plain("example.com/v1", "Widget", "w", set(status, "status")))
}

func stuckPod(status func(r *play.Rollout, printed string) corev1.PodStatus) func(scene, string) (object, await.Option) {
	return func(sc scene, printed string) (object, await.Option) {
		written, r := sc.rollOut(manifest("Deployment", "web", "app:1"))
		r.All(status(r, printed))
		return written, await.Timeout(0)
	}
}

// carriers put a text where a failure quotes it. Each returns the object to await.
var carriers = map[string]func(sc scene, printed string) (object, await.Option){
	"a condition's message": func(sc scene, printed string) (object, await.Option) {
		return widgetWith(sc, fields{"conditions": []any{fields{"type": "Ready", "status": "False", "message": printed}}}), await.Timeout(0)
	},
	"a condition's reason": func(sc scene, printed string) (object, await.Option) {
		return widgetWith(sc, fields{"conditions": []any{fields{"type": "Stalled", "status": "True", "reason": printed}}}), await.Timeout(0)
	},
	"a phase's message": func(sc scene, printed string) (object, await.Option) {
		return widgetWith(sc, fields{"phase": "Failed", "message": printed}), await.Timeout(0)
	},
	"a field that a path reads": func(sc scene, printed string) (object, await.Option) {
		return widgetWith(sc, fields{"url": printed}), await.WaitFor("jsonpath={.status.url}=other")
	},
	"a field that an expression reads": func(sc scene, printed string) (object, await.Option) {
		return widgetWith(sc, fields{"url": printed}), await.ReadyWhen("int(status.url) > 1")
	},
	"an annotation": func(sc scene, printed string) (object, await.Option) {
		return sc.Write(plain("v1", "ConfigMap", "c", annotate("kubeawait.io/rollout", printed))), await.FailWhen("true")
	},
	"an event": func(sc scene, printed string) (object, await.Option) {
		written, _ := sc.rollOut(manifest("Deployment", "web", "app:1"))
		sc.Put(play.Warning(written, sc.now(), 1, "Denied", printed))
		return written, await.Timeout(0)
	},
	"the kubelet's message": stuckPod(func(r *play.Rollout, printed string) corev1.PodStatus {
		return r.Waiting("CreateContainerError", printed)
	}),
	"a pull error": stuckPod(func(r *play.Rollout, printed string) corev1.PodStatus { return r.Waiting("ErrImagePull", printed) }),
	"the scheduler's message": stuckPod(func(_ *play.Rollout, printed string) corev1.PodStatus {
		return corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: printed}}}
	}),
	"a log": func(sc scene, printed string) (object, await.Option) {
		sc.Play(awaittest.CrashLoop("connecting with " + printed + "\n"))
		return sc.Write(manifest("Deployment", "web", "app:1")), await.Timeout(0)
	},
	"the server's error": func(sc scene, printed string) (object, await.Option) {
		written := sc.Write(manifest("Deployment", "web", "app:1"))
		sc.Intercept(func(awaittest.Request) error { return apierrors.NewBadRequest(printed) })
		return written, await.Timeout(0)
	},
}

func TestNoOutputHoldsASecretOfTheInput(t *testing.T) {
	for name, carry := range carriers {
		t.Run(name, func(t *testing.T) {
			hidden := 0
			for _, sample := range secrettest.Samples(uint64(len(name)), 14) {
				stage(t, func(sc scene) {
					written, setting := carry(sc, sample.Printed)
					output := sc.start(sc.client.Creation, written, await.Timeout(21*s), setting, await.RedactSecrets(secretWith("db", sample.Value))).output()
					sample.AbsentFrom(sc.t, output)
					hidden += min(strings.Count(output, "[redacted]"), 1)
				})
			}
			require.Greater(t, hidden, 10, "the text reaches the output, unless it is too long to be shown")
		})
	}
}

var usesOfASecret = map[string]corev1.PodSpec{
	"envFrom": {Containers: []corev1.Container{{Name: "app", EnvFrom: []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: db}}}}}},
	"env": {Containers: []corev1.Container{{Name: "app", Env: []corev1.EnvVar{
		{Name: "A", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: db, Key: "key"}}},
	}}}},
	"a volume": {Containers: []corev1.Container{{Name: "app"}}, Volumes: []corev1.Volume{
		{VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "absent"}}},
		{VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: db.Name}}},
	}},
	"a projected volume": {Containers: []corev1.Container{{Name: "app"}}, Volumes: []corev1.Volume{{VolumeSource: corev1.VolumeSource{
		Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{Secret: &corev1.SecretProjection{LocalObjectReference: db}}}},
	}}}},
}

var db = corev1.LocalObjectReference{Name: "db"}

func crashUsing(sc scene, kind string, spec corev1.PodSpec, log string, options ...await.Option) *pending {
	spec.RestartPolicy = corev1.RestartPolicyAlways
	sc.Play(awaittest.CrashLoop(log))
	return sc.start(sc.client.Creation, sc.Write(manifest(kind, "web", "app:1", podSpec(spec))), options...)
}

func secretRequests(sc scene) (requests []string) {
	for _, r := range sc.Requests() {
		if r.Resource == "secrets" {
			requests = append(requests, r.Verb+" "+r.Name)
		}
	}
	return requests
}

func TestALogHidesTheSecretsOfItsPod(t *testing.T) {
	for name, spec := range usesOfASecret {
		t.Run(name, func(t *testing.T) {
			for i, sample := range secrettest.Samples(uint64(len(name)), 14) {
				stage(t, func(sc scene) {
					sc.Put(secretWith("db", sample.Value))
					sample.HiddenIn(sc.t, crashUsing(sc, []string{"Deployment", "Pod"}[i%2], spec, sample.Printed+"\n").output())
				})
			}
		})
	}
}

func TestSecretsAreReadByNameAndOnlyForALog(t *testing.T) {
	for name, c := range map[string]struct {
		log   string
		lines int
		want  []string
	}{
		"a log":        {"bye", 10, []string{"get db"}},
		"an empty log": {"", 10, nil},
		"logs are off": {"bye", 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				wait := crashUsing(sc, "Deployment", usesOfASecret["env"], c.log, await.LogLines(c.lines))
				sc.until(19 * s)
				require.Empty(sc.t, secretRequests(sc))
				wait.ends(await.ErrFailed, 20*s)
				require.Equal(sc.t, c.want, secretRequests(sc))
			})
		})
	}
}

func TestARoleThatMayNotReadSecretsGetsItsLog(t *testing.T) {
	stage(t, func(sc scene) {
		sc.forbid(func(r awaittest.Request) bool { return r.Resource == "secrets" })
		e := crashUsing(sc, "Deployment", usesOfASecret["env"], "dial postgres://app:hunter22@db: refused").endsWith(await.ErrFailed, 20*s)
		require.Equal(sc.t, []string{"dial postgres://app:[redacted]@db: refused"}, e.Causes[0].Log)
	})
}

func TestALogIsHeldBackIfASecretDoesNotArriveInTime(t *testing.T) {
	for name, fault := range map[string]error{"slow": context.DeadlineExceeded, "failing": apierrors.NewServiceUnavailable("no leader")} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				sc.Intercept(func(r awaittest.Request) error {
					if r.Resource == "secrets" {
						return fault
					}
					return nil
				})
				wait := crashUsing(sc, "Deployment", usesOfASecret["env"], "hunter22")
				wait.ends(await.ErrFailed, 23*s)
				require.NotContains(sc.t, wait.output(), "hunter22")
				require.Contains(sc.t, wait.result.Warnings[0], "the output of pod web-r1-0 is not shown")
			})
		})
	}
}

func TestAProbesOutputHidesTheSecretsOfItsPod(t *testing.T) {
	for name, ready := range map[string]bool{"the pod is unready": false, "only an event tells": true} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(sc scene) {
				spec := usesOfASecret["env"]
				spec.Containers = []corev1.Container{{Name: "app", Env: spec.Containers[0].Env, ReadinessProbe: &corev1.Probe{}}}
				sc.Put(secretWith("db", "hunter22"))
				written, r := sc.rollOut(manifest("Pod", "web", "app:1", podSpec(spec)))
				r.All(r.Running(sc.now(), 0, ready))
				event := play.Warning(r.Pods[0], sc.now(), 1, "Unhealthy", "Readiness probe failed: bad password hunter22")
				event.InvolvedObject.FieldPath = "spec.containers{app}"
				sc.Put(event)
				options := []await.Option{await.Timeout(15 * s), await.StableFor(time.Minute)}
				output := sc.start(sc.client.Creation, written, options...).output()
				require.Contains(sc.t, output, "bad password [redacted]")
				require.NotContains(sc.t, output, "hunter22")
			})
		})
	}
}
