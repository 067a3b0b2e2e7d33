package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// privateState is the part of a resource's state that only the provider sees.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// loadPrivate returns the zero value if the key is not set.
func loadPrivate[T any](ctx context.Context, private privateState, key string, diags *diag.Diagnostics) (value T) {
	data, more := private.GetKey(ctx, key)
	diags.Append(more...)
	if len(data) > 0 {
		if err := json.Unmarshal(data, &value); err != nil {
			diags.AddError("Damaged private state", err.Error())
		}
	}
	return value
}

func savePrivate[T any](ctx context.Context, private privateState, key string, value T, diags *diag.Diagnostics) {
	data, _ := json.Marshal(value) // bools and strings always marshal
	diags.Append(private.SetKey(ctx, key, data)...)
}
