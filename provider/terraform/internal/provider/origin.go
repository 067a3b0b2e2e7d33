package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// origin says where a state's attributes came from. It is kept in the private state.
type origin struct {
	// Imported says that manifest was read from the cluster, and so holds the server's defaults.
	Imported bool `json:"imported,omitempty"`
	// SecretData says that secret_data is an input, and not an output.
	SecretData bool `json:"secretData,omitempty"`
	// Skipped says that the last write was not awaited.
	Skipped bool `json:"skipped,omitempty"`
	// Manager is the field manager of the last write. The states of 0.1.0 lack it.
	Manager string `json:"manager,omitempty"`
	// TriedManager is that of a later write that failed, perhaps after it took the fields over.
	TriedManager string `json:"triedManager,omitempty"`
}

func writtenOrigin(written lifecycle.Resource, secretDataIsInput bool, outcome lifecycle.Outcome) origin {
	return origin{SecretData: secretDataIsInput, Skipped: outcome.Result.Rule == "skip", Manager: written.Manager()}
}

const originKey = "origin"

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func originOf(ctx context.Context, private privateState, diags *diag.Diagnostics) (o origin) {
	data, more := private.GetKey(ctx, originKey)
	diags.Append(more...)
	if len(data) > 0 {
		if err := json.Unmarshal(data, &o); err != nil {
			diags.AddError("Damaged private state", err.Error())
		}
	}
	return o
}

func (o origin) save(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	data, _ := json.Marshal(o) // bools and strings always marshal
	diags.Append(private.SetKey(ctx, originKey, data)...)
}
