package apply

import (
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/resources"
)

// jobCompleted and jobFailures are the reasons of the event that the Job controller posts when a Job ends.
const jobCompleted = "Completed"

var jobFailures = []string{
	batchv1.JobReasonBackoffLimitExceeded, batchv1.JobReasonDeadlineExceeded, batchv1.JobReasonPodFailurePolicy,
	batchv1.JobReasonMaxFailedIndexesExceeded, batchv1.JobReasonFailedIndexes,
}

// judgeExpiredJob judges a missing Job that its TTL may have removed. It has failed if the inventory or its events say so.
// Otherwise it is Gone, and no failure unless the options ask for more than that. Only the inventory confirms it.
func (c *Client) judgeExpiredJob(ctx context.Context, in core.Input, missing await.Result, options []await.Option) (await.Result, error) {
	job := in.Ref
	switch {
	case in.Outcome == core.Failed:
		result := resultOf(awaiters.Failed, "it failed during the last apply, and no longer exists")
		return result, &Error{Ref: job, Reason: await.ErrFailed, Message: result.Message}
	case in.Outcome == core.Succeeded && passesUnseen(job, append(slices.Clip(options), await.Set("unconfirmed", "pass"))):
		result := resultOf(awaiters.Gone, "it completed during the last apply, and no longer exists")
		result.Confirmed = true
		return result, nil
	}
	end, err := c.lastEndOf(ctx, job)
	switch {
	case err != nil && !core.Forbidden.Has(err):
		return missing, err
	case slices.Contains(jobFailures, end):
		result := resultOf(awaiters.Failed, "its events say that it failed ("+end+"), and it no longer exists")
		return result, &Error{Ref: job, Reason: await.ErrFailed, Message: result.Message}
	case !passesUnseen(job, options):
		return missing, nil
	case end == jobCompleted:
		return resultOf(awaiters.Gone, "its events say that it completed, and it no longer exists"), nil
	}
	result := resultOf(awaiters.Gone, "it no longer exists, and has ttlSecondsAfterFinished")
	result.Warnings = []string{"taking it for finished; whether it succeeded is unknown, since it has been removed"}
	return result, nil
}

// judgeUnlistedJob is judgeExpiredJob where no inventory shows that the Job was ever written. Then only its events do.
func (c *Client) judgeUnlistedJob(ctx context.Context, in core.Input, missing await.Result, options []await.Option) (await.Result, error) {
	if end, _ := c.lastEndOf(ctx, in.Ref); end != jobCompleted { // with an error too, it is simply missing
		return missing, nil
	}
	result, err := c.judgeExpiredJob(ctx, in, missing, options)
	result.Warnings = append(result.Warnings, "it has been removed, so it cannot be compared with the manifest; a release would record what ran")
	return result, err
}

// lastEndOf returns the reason of the newest event that tells how a Job of this name ended, or "".
// Events outlast their object, usually by an hour.
func (c *Client) lastEndOf(ctx context.Context, job await.Ref) (reason string, _ error) {
	about := fields.Set{"involvedObject.kind": job.Kind, "involvedObject.name": job.Name}.AsSelector().String()
	var newest time.Time
	err := c.reader.List(ctx, core.Listing{Resource: kube.V1("", "events", "Event"), Namespace: job.Namespace, Fields: about}, func(u *unstructured.Unstructured) {
		event, ok := resources.Typed(resources.Events, u).(*corev1.Event)
		if ok && (event.Reason == jobCompleted || slices.Contains(jobFailures, event.Reason)) && !resources.LastSeen(event).Before(newest) {
			reason, newest = event.Reason, resources.LastSeen(event)
		}
	})
	return reason, err
}

// passesUnseen reports whether the options let an object pass of which nothing is known: they give no condition, and accept an unconfirmed result.
func passesUnseen(ref await.Ref, options []await.Option) bool {
	result, _ := await.Judge(ref.Object(), append(slices.Clip(options), await.UseAwaiter(awaiters.Stored()), await.OnProgress(nil))...)
	return result.Err() == nil
}
