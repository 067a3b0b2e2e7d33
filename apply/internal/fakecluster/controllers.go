package fakecluster

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/status"
)

// These annotations of a Job's pod template say how it goes.
const (
	// TakesKey is how long the Job runs, such as "3s".
	TakesKey = "fakecluster/takes"
	// FailsKey is "true" if it then fails.
	FailsKey = "fakecluster/fails"
)

const (
	jobStartTime   = 30 * time.Millisecond
	collectionTime = 200 * time.Millisecond // of an object that is deleted in the foreground
	namespaceTime  = time.Second            // until a deleted Namespace is emptied, and again until it is gone
)

// after calls a controller with a copy of the object as it is then, unless it is gone.
func (c *Cluster) after(delay time.Duration, object *unstructured.Unstructured, control func(*unstructured.Unstructured)) {
	c.clock.AfterFunc(delay, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if live := c.objects[KeyOf(object)]; live != nil && live.GetUID() == object.GetUID() {
			control(live.DeepCopy())
		}
	})
}

func (c *Cluster) runJob(created *unstructured.Unstructured) {
	script, _, _ := unstructured.NestedStringMap(created.Object, "spec", "template", "metadata", "annotations")
	takes, _ := time.ParseDuration(script[TakesKey])
	outcome, reason := "Complete", "CompletionsReached"
	if script[FailsKey] == "true" {
		outcome, reason = "Failed", "BackoffLimitExceeded"
	}
	c.after(jobStartTime, created, func(job *unstructured.Unstructured) {
		job.Object["status"] = map[string]any{"startTime": c.clock.Now().UTC().Format(time.RFC3339), "active": int64(1)}
		c.commit(Updated, "", job)
		c.after(takes, job, func(job *unstructured.Unstructured) {
			if job.GetDeletionTimestamp() != nil {
				return
			}
			job.Object["status"] = map[string]any{
				"startTime":  status.Field(job.Object, "status", "startTime"),
				"conditions": []any{map[string]any{"type": outcome, "status": "True", "reason": reason, "message": strings.ToLower(outcome)}},
			}
			c.commit(Updated, "", job)
		})
	})
}

func (c *Cluster) emptyNamespace(deleted *unstructured.Unstructured) {
	c.after(namespaceTime, deleted, func(namespace *unstructured.Unstructured) {
		for _, object := range c.matching(func(object *unstructured.Unstructured) bool { return object.GetNamespace() == namespace.GetName() }) {
			c.remove(object.DeepCopy())
		}
		c.after(namespaceTime, namespace, c.remove)
	})
}
