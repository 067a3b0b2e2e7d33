package kube

import (
	"context"
	"net/http"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube/transport"
	"github.com/kubeawait/kubeawait/retry"
)

// askTimeLimit is short, since a wait can do without the server's time.
const askTimeLimit = 2 * time.Second

// serverTime is a time that the API server has given, and when it arrived on a clock of ours.
type serverTime struct {
	given, arrived time.Time
	clock          clock.Clock
}

// Now returns the time on the API server's clock, or the zero time if that is not known. The server
// gives whole seconds, so the result is early by up to one, and never late.
func (c *Cluster) Now() time.Time {
	last := c.time.Load()
	if last == nil || last.given.IsZero() {
		return time.Time{}
	}
	return last.given.Add(last.clock.Since(last.arrived))
}

// AskTime is for a host's own clients, which do not show the Date header. It asks for a SelfSubjectReview,
// as `kubectl auth whoami` does: every user may, nothing is stored, and the answer has a timestamp.
// It does nothing once the server has answered or refused.
func (c *Cluster) AskTime(ctx context.Context, clk clock.Clock) {
	_, _ = c.timeRequests.Do(ctx, struct{}{}, func() (none struct{}, _ error) {
		if c.rest != nil || c.time.Load() != nil {
			return none, nil
		}
		return none, transport.Within(ctx, clk, askTimeLimit, func(ctx context.Context) error {
			review := &unstructured.Unstructured{}
			review.SetGroupVersionKind(authenticationv1.SchemeGroupVersion.WithKind("SelfSubjectReview"))
			review, err := c.Dynamic.Resource(authenticationv1.SchemeGroupVersion.WithResource("selfsubjectreviews")).Create(ctx, review, metav1.CreateOptions{})
			switch {
			case err == nil:
				c.time.Store(&serverTime{review.GetCreationTimestamp().Time, clk.Now(), clk})
			case ctx.Err() == nil && !retry.Transient(err):
				c.time.Store(&serverTime{})
			}
			return err
		})
	})
}

// noteDate takes the server's time from a response's Date header.
func (c *Cluster) noteDate(header string) {
	if date, err := http.ParseTime(header); err == nil {
		system := clock.Real()
		c.time.Store(&serverTime{date, system.Now(), system})
	}
}
