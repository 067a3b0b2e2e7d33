package pulumi_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/provider/pulumi"
)

type host struct {
	mu    sync.Mutex
	lines []string
}

func (h *host) Log(ctx context.Context, severity diag.Severity, _ resource.URN, message string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if ctx.Err() == nil {
		h.lines = append(h.lines, fmt.Sprintf("%s: %s", severity, message))
	}
	return ctx.Err()
}

func (h *host) LogStatus(ctx context.Context, _ diag.Severity, urn resource.URN, message string) error {
	return h.Log(ctx, "status", urn, message)
}

var (
	web     = await.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}
	outputs = resource.PropertyMap{"image": resource.NewStringProperty("app:2")}
	crashed = &await.Error{Ref: web, Reason: await.ErrFailed, Message: "it keeps crashing", Causes: []awaiters.Cause{
		{Summary: "it keeps crashing", Pod: "web-1", Log: []string{"fatal: no database"}},
	}}
)

func secret(value any) resource.PropertyMap {
	return resource.PropertyMap{"manifest": resource.NewObjectProperty(resource.PropertyMap{
		"list": resource.NewArrayProperty([]resource.PropertyValue{resource.MakeSecret(resource.NewPropertyValue(value))}),
	})}
}

func stored(t *testing.T, err error) *rpc.ErrorResourceInitFailed {
	t.Helper()
	require.Error(t, err)
	details := rpcerror.Convert(err).Details()
	require.Len(t, details, 1)
	require.IsType(t, &rpc.ErrorResourceInitFailed{}, details[0])
	return details[0].(*rpc.ErrorResourceInitFailed)
}

func TestEveryErrorAfterTheWriteIsStoredWithAReason(t *testing.T) {
	for _, failure := range []error{crashed, context.Canceled, errors.New("")} {
		_, op := pulumi.New(&host{}).Begin(t.Context(), "urn", 0, nil)
		_, created := op.Created("id", outputs, failure)
		_, updated := op.Updated("id", outputs, failure)
		_, read := op.Refreshed("id", outputs, outputs, failure)
		op.End()
		for _, err := range []error{created, updated, read} {
			state := stored(t, err)
			assert.Equal(t, "id", state.GetId())
			assert.Equal(t, map[string]any{"image": "app:2"}, state.GetProperties().AsMap())
			require.Len(t, state.GetReasons(), 1)
			assert.NotEmpty(t, state.GetReasons()[0])
		}
		assert.Equal(t, map[string]any{"image": "app:2"}, stored(t, read).GetInputs().AsMap())
	}
}

func TestLogsAreShownButNotStored(t *testing.T) {
	h := &host{}
	_, op := pulumi.New(h).Begin(t.Context(), "urn", 0, nil)
	_, err := op.Created("id", outputs, fmt.Errorf("creating: %w", crashed))
	op.End()
	assert.Equal(t, []string{"creating: Deployment shop/web failed: it keeps crashing"}, stored(t, err).GetReasons())
	require.Len(t, h.lines, 1)
	assert.Contains(t, h.lines[0], "fatal: no database")
}

func TestCancelReachesPresentAndFutureOperationsButNotTheirMessages(t *testing.T) {
	h := &host{}
	adapter := pulumi.New(h)
	before, first := adapter.Begin(t.Context(), "urn", 0, nil)
	require.NoError(t, before.Err())
	adapter.Cancel()
	adapter.Cancel()
	after, second := adapter.Begin(t.Context(), "urn", 0, nil)
	require.ErrorIs(t, before.Err(), context.Canceled)
	require.ErrorIs(t, after.Err(), context.Canceled)

	first.Warn("left as it is")
	first.End()
	second.End()
	assert.Equal(t, []string{"warning: left as it is"}, h.lines)
}

func TestSecretsAreRedactedInEveryForm(t *testing.T) {
	_, op := pulumi.New(&host{}).Begin(t.Context(), "urn", 0, secret(map[string]any{"a": "hunter\n2", "pin": 4711, "short": "v1"}))
	defer op.End()
	refusal := errors.New("v1 refuses hunter\n2, \"hunter\\n2\", aHVudGVyCjI= and 4711")
	const want = `v1 refuses [redacted], "[redacted]", [redacted] and [redacted]`
	require.EqualError(t, op.Failed(refusal), want)
	_, err := op.Updated("id", outputs, refusal)
	assert.Equal(t, []string{want}, stored(t, err).GetReasons())
	assert.NoError(t, op.Failed(nil))
}

func TestObjectIsSecretIfAnInputIsOrItsKindIs(t *testing.T) {
	adapter := pulumi.New(&host{})
	_, open := adapter.Begin(t.Context(), "urn", 0, outputs)
	defer open.End()
	_, closed := adapter.Begin(t.Context(), "urn", 0, secret(true))
	defer closed.End()

	assert.False(t, open.Object(web.Object()).ContainsSecrets())
	assert.True(t, open.Object(await.Ref{APIVersion: "v1", Kind: "Secret", Name: "db"}.Object()).IsSecret())
	assert.True(t, closed.Object(web.Object()).IsSecret())
	assert.True(t, closed.Object(nil).IsNull())
}

func TestPlainRevealsSecretsAndBlanksUnknowns(t *testing.T) {
	in := secret("hunter2")
	in["later"] = resource.MakeComputed(resource.NewStringProperty(""))
	encoded, err := pulumi.Encode(in)
	require.NoError(t, err)
	decoded, err := pulumi.Decode(encoded)
	require.NoError(t, err)
	assert.True(t, decoded.ContainsSecrets())
	assert.True(t, decoded.ContainsUnknowns())
	assert.Equal(t, map[string]any{"manifest": map[string]any{"list": []any{"hunter2"}}, "later": nil},
		pulumi.Plain(resource.NewObjectProperty(decoded)))
}

func TestCustomTimeoutIsOneDeadlineForTheWriteAndTheWait(t *testing.T) {
	adapter := pulumi.New(&host{})
	for seconds, want := range map[float64]bool{0: false, 600: true} {
		ctx, op := adapter.Begin(t.Context(), "urn", seconds, nil)
		_, bounded := ctx.Deadline()
		op.End()
		assert.Equal(t, want, bounded)
	}
}

func TestOtherPeoplesTextHasNoColourDirective(t *testing.T) {
	h := &host{}
	_, op := pulumi.New(h).Begin(t.Context(), "urn", 0, nil)
	op.Warn("<{%fg 1%}>red")
	op.End()
	assert.Equal(t, []string{"warning: <{ %fg 1%}>red"}, h.lines)
}
