package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle/object"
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

func writtenOrigin(written object.Resource, secretDataIsInput bool, outcome object.Outcome) origin {
	return origin{SecretData: secretDataIsInput, Skipped: outcome.Result.Rule == "skip", Manager: written.Manager()}
}

const originKey = "origin"

func originOf(ctx context.Context, private privateState, diags *diag.Diagnostics) origin {
	return loadPrivate[origin](ctx, private, originKey, diags)
}

func (o origin) save(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	savePrivate(ctx, private, originKey, o, diags)
}
