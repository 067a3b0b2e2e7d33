package lifecycle

import (
	"context"
	"errors"
	"time"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/retry"
)

// WhileNamespaceIsMissing repeats a write for as long as an unknown kind would be retried.
// Another resource may be about to create the namespace, and for_each gives no order.
func (c *Client) WhileNamespaceIsMissing(ctx context.Context, write func() (mayRepeat bool, err error)) error {
	now := c.Cluster.Waiter().Clock()
	began := now.Now()
	for tries := 1; ; tries++ {
		mayRepeat, err := write()
		if !mayRepeat || !errors.Is(err, apply.ErrNoNamespace) || now.Since(began) >= kube.UnknownKindGrace {
			return err
		}
		if clock.Sleep(ctx, now, min(retry.Delay(tries, nil), time.Second)) != nil {
			return err
		}
	}
}
