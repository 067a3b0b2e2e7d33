// Package shared lets package apply and the providers use parts of an await.Client, without those being in its public API.
package shared

import (
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/owned"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// Parts are what writes share with the waits that follow them.
type Parts struct {
	Cluster *kube.Cluster
	// Owned remembers a custom resource's dependents from before its deletion.
	Owned *owned.Finder
	// Connection has the flags for a suggested kubectl command.
	Connection shell.Connection
}

// Holder is embedded in await.Client, under a name that is not exported.
type Holder struct{ held *Parts }

// Hold returns a Holder of the parts.
func Hold(parts *Parts) Holder { return Holder{parts} }

func (h Holder) parts() *Parts { return h.held }

// PartsOf returns those of a value that embeds a [Holder].
func PartsOf(holder interface{ parts() *Parts }) *Parts { return holder.parts() }
