package terraform_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

type model struct {
	Ready  types.Bool    `tfsdk:"ready"`
	Output types.Dynamic `tfsdk:"output"`
}

func stateOf(t *testing.T, ready types.Bool) tfsdk.State {
	state := tfsdk.State{Schema: schema.Schema{Attributes: map[string]schema.Attribute{
		terraform.Ready: terraform.ReadyAttribute(),
		"output":        schema.DynamicAttribute{Computed: true},
	}}}
	require.Empty(t, state.Set(t.Context(), model{ready, types.DynamicValue(types.StringValue("kept"))}))
	return state
}

func modelOf(t *testing.T, state tfsdk.State) (m model) {
	require.Empty(t, state.Get(t.Context(), &m))
	return m
}

func TestFailedCreationTaintsOnlyWhatHoldsNoData(t *testing.T) {
	for ref, tainted := range map[await.Ref]bool{
		{APIVersion: "apps/v1", Kind: "Deployment"}:        true,
		{APIVersion: "apps/v1", Kind: "DaemonSet"}:         true,
		{APIVersion: "batch/v1", Kind: "Job"}:              true,
		{APIVersion: "v1", Kind: "Pod"}:                    true,
		{APIVersion: "apps/v1", Kind: "StatefulSet"}:       false,
		{APIVersion: "v1", Kind: "PersistentVolumeClaim"}:  false,
		{APIVersion: "example.com/v1", Kind: "Deployment"}: false,
		{}: false,
	} {
		resp := &resource.CreateResponse{State: stateOf(t, types.BoolUnknown())}
		terraform.Created(t.Context(), resp, await.Result{Progress: await.Progress{Ref: ref}}, &await.Error{Ref: ref, Reason: await.ErrTimeout})
		require.Len(t, resp.Diagnostics.Errors(), 1)
		if tainted {
			assert.Equal(t, types.BoolValue(false), modelOf(t, resp.State).Ready, ref)
			assert.Contains(t, resp.Diagnostics[0].Detail(), "tainted")
		} else {
			assert.True(t, resp.State.Raw.IsNull(), ref)
			assert.Contains(t, resp.Diagnostics[0].Detail(), "left out of the state")
		}
	}
}

func TestReadyRecordsTheWait(t *testing.T) {
	created := &resource.CreateResponse{State: stateOf(t, types.BoolUnknown())}
	terraform.Created(t.Context(), created, await.Result{}, nil)
	assert.Empty(t, created.Diagnostics)
	assert.Equal(t, types.BoolValue(true), modelOf(t, created.State).Ready)

	for _, err := range []error{nil, errors.New("no")} {
		updated := &resource.UpdateResponse{State: stateOf(t, types.BoolUnknown())}
		terraform.Updated(t.Context(), updated, await.Result{}, err)
		assert.Equal(t, err != nil, updated.Diagnostics.HasError())
		assert.Equal(t, types.BoolValue(err == nil), modelOf(t, updated.State).Ready)
	}
}

func TestRefreshNeverClearsAFailure(t *testing.T) {
	pvc := await.Ref{APIVersion: "v1", Kind: "PersistentVolumeClaim", Name: "data"}.Object()
	require.NoError(t, unstructured.SetNestedField(pvc.Object, "Lost", "status", "phase"))
	unready, err := await.Judge(pvc)
	require.NoError(t, err)
	require.Error(t, unready.Err())

	for _, c := range []struct {
		was  types.Bool
		look await.Result
		want bool
	}{
		{types.BoolValue(true), await.Result{}, true},
		{types.BoolValue(true), unready, false},
		{types.BoolValue(false), await.Result{}, false},
		{types.BoolNull(), await.Result{}, true},
		{types.BoolNull(), unready, false},
	} {
		resp := &resource.ReadResponse{State: stateOf(t, c.was)}
		terraform.Refreshed(t.Context(), resp, c.look)
		assert.Equal(t, types.BoolValue(c.want), modelOf(t, resp.State).Ready, "was %s, saw %v", c.was, c.look.Err())
		assert.Equal(t, c.look.Err() != nil, resp.Diagnostics.WarningsCount() == 1, "a warning of %v", c.look.Err())
	}
}

func TestAwaitAgainPlansAnUpdateOnlyWhileUnready(t *testing.T) {
	for _, ready := range []bool{true, false} {
		state := stateOf(t, types.BoolValue(ready))
		resp := &resource.ModifyPlanResponse{Plan: tfsdk.Plan(state)}
		terraform.AwaitAgain(t.Context(), resource.ModifyPlanRequest{State: state, Plan: resp.Plan}, resp, "output")
		require.Empty(t, resp.Diagnostics)
		planned := modelOf(t, tfsdk.State(resp.Plan))
		assert.Equal(t, !ready, planned.Ready.IsUnknown())
		assert.Equal(t, !ready, planned.Output.IsUnknown())
	}
}

func TestDiagnosticsTellTheWholeStory(t *testing.T) {
	ref := await.Ref{Kind: "Deployment", Namespace: "shop", Name: "web"}
	failure := &await.Error{
		Ref: ref, Reason: await.ErrFailed, Message: "it crashes", Try: "kubectl logs",
		Causes: []awaiters.Cause{{Summary: "it crashes", Pod: "web-1", Log: []string{"fatal"}}},
	}
	diags := terraform.Diagnostics(await.Result{Progress: await.Progress{Ref: ref, Warnings: []string{"no probe"}}}, failure)
	require.Len(t, diags, 2)
	assert.Equal(t, diag.NewWarningDiagnostic("Deployment shop/web", "no probe"), diags[0])
	assert.Equal(t, diag.SeverityError, diags[1].Severity())
	assert.Equal(t, failure.Error(), diags[1].Summary())
	assert.Equal(t, failure.Explain(), diags[1].Summary()+"\n"+diags[1].Detail())
	assert.Contains(t, diags[1].Detail(), "fatal")
}

func TestLoggerLeavesOutRequestBodies(t *testing.T) {
	var log bytes.Buffer
	logger := terraform.Logger(tflogtest.RootLogger(t.Context(), &log))
	logger.V(2).Info("watch resumed")
	logger.V(8).Info("Request Body")
	assert.Contains(t, log.String(), "watch resumed")
	assert.NotContains(t, log.String(), "Request Body")
}
