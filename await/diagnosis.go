package await

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeawait/kubeawait/await/internal/diagnose"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
)

const (
	diagnosisTime = 3 * time.Second
	// evidenceTime is the part of it that pods and events may take. The rest is for logs.
	evidenceTime   = 1500 * time.Millisecond
	concurrentLogs = 16
)

// diagnose finds the causes of an ending. For a failure or a timeout it looks
// further, on a context of its own, since the caller's may have expired.
func (w *wait) diagnose(ctx context.Context, end ending) []awaiters.Cause {
	key := ""
	if end.trouble != nil {
		key = end.trouble.Key
	}
	if w.object == nil || !w.found || !errors.Is(end.reason, ErrFailed) && !errors.Is(end.reason, ErrTimeout) {
		return diagnose.WithoutOutput(diagnose.Causes(end.verdict.Troubles, key, w.related.events, w.began))
	}
	own, cancel := clock.WithTimeout(logr.NewContext(context.WithoutCancel(ctx), w.client.log), w.client.clock, diagnosisTime)
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		if cancelled(ctx) {
			cancel()
		}
	})()

	troubles, pods := w.gatherEvidence(own, end)
	if end.trouble != nil && !slices.ContainsFunc(troubles, func(t awaiters.Trouble) bool { return t.Key == key }) {
		troubles = append(troubles, *end.trouble)
	}
	if len(troubles) == 0 {
		troubles = end.verdict.Troubles
	}
	causes := diagnose.Causes(troubles, key, w.related.events, w.began)
	if !slices.ContainsFunc(causes, func(c awaiters.Cause) bool { return c.Pod != "" }) {
		return causes
	}
	select {
	case w.client.logSlots <- struct{}{}:
		defer func() { <-w.client.logSlots }()
		diagnose.AddLogs(own, w.client.openLog, w.ref.Namespace, causes, w.settings.LogLines, w.hidePodSecrets(own, pods))
		return causes
	case <-own.Done():
		return diagnose.WithoutOutput(causes)
	}
}

// hidePodSecrets returns a function that hides a pod's secrets in what a cause quotes of its
// containers. If those cannot be read, it drops the quotes, with a warning.
func (w *wait) hidePodSecrets(ctx context.Context, pods []metav1.Object) func(*awaiters.Cause) {
	if w.resource.GroupVersionResource == resources.Pods {
		pods = append(slices.Clip(pods), resources.Typed(resources.Pods, w.live))
	}
	secrets := diagnose.NewPodSecrets(kube.ClusterOf(w.client).Dynamic, w.client.clock, w.ref.Namespace, pods)
	return func(c *awaiters.Cause) {
		if !diagnose.QuotesContainer(*c) {
			return
		}
		hidden, err := secrets.Of(ctx, c.Pod)
		if err != nil {
			c.Log, c.Detail = nil, ""
			w.warn(fmt.Sprintf("the output of pod %s is not shown, since the secrets in it could not be hidden: %v", c.Pod, err))
			return
		}
		hidden = hidden.And(w.redactor) // in one pass, since one secret may hold another
		c.Log, c.Detail = hidden.Lines(c.Log), hidden.Line(c.Detail)
	}
}

// gatherEvidence watches all that could explain the ending until it has arrived,
// and returns the troubles and the pods that it shows. The verdict stays as it is.
func (w *wait) gatherEvidence(ctx context.Context, end ending) ([]awaiters.Trouble, []metav1.Object) {
	began := w.client.clock.Now()
	until := began.Add(evidenceTime)
	// The object's own failure may have overtaken the news of its pods.
	fresh := end.trouble != nil || errors.Is(end.reason, ErrTimeout)
	w.slow = true
	for {
		fresh = fresh || w.allReadSince(began)
		w.related.chosen = time.Time{}
		latest, snapshot := w.assess()
		if fresh && !w.related.pending || ctx.Err() != nil || !w.client.clock.Now().Before(until) {
			return latest.verdict.Troubles, snapshot.Related[resources.Pods].Objects
		}
		w.pause(ctx, until)
	}
}
