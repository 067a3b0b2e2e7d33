package terraform

import (
	"context"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Options returns the options for one wait: progress goes to the log of the request
// that ctx belongs to, and the secrets appear in no progress or error.
//
// timeout is the value from the resource's timeouts block. It wins over the object's
// annotations; pass zero if the user set none.
//
// The host never tells a provider which values the user marked sensitive, so
// secrets are those of the attributes that the schema marks.
func Options(ctx context.Context, timeout time.Duration, secrets ...string) []await.Option {
	return []await.Option{
		await.Timeout(timeout),
		await.Redact(secrets...),
		await.OnProgress(func(p await.Progress) {
			tflog.Info(ctx, p.Ref.String()+": "+p.String(), map[string]any{
				"state": string(p.State), "done": p.Done, "total": p.Total,
			})
		}),
	}
}

// Logger returns a logger for [await.WithLogger] that writes to the provider's log
// at level DEBUG. It outlives ctx, so make it in Configure.
func Logger(ctx context.Context) logr.Logger {
	// From verbosity 6 on client-go logs requests, and from 8 on their bodies.
	const verbosity = 4
	return funcr.New(func(_, line string) { tflog.Debug(ctx, secret.Redactor{}.Hide(line)) }, funcr.Options{Verbosity: verbosity})
}
