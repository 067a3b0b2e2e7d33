package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// KUBECONFIG, or the file that it names, can lead to another cluster while the provider's configuration stays the same. Pulumi then
// sees no change: an update would report success for objects that are not there, and a destroy would leave the real ones running.
// So each resource stores the cluster that it was last seen in.

// clusterID tells clusters apart without a request. It is zero if the cluster is not known.
type clusterID struct {
	// server is the API server's address, in its canonical spelling.
	server string
	// authority is a hash of the CA certificate, if the kubeconfig has one.
	authority string
}

func clusterIDOf(config *rest.Config) clusterID {
	id, certificate := clusterID{server: strings.TrimSuffix(canonical(config.Host, "https"), "/")}, config.CAData
	if len(certificate) == 0 && config.CAFile != "" {
		certificate, _ = os.ReadFile(config.CAFile) // the first request reports a file that cannot be read
	}
	if len(certificate) > 0 {
		sum := sha256.Sum256(certificate)
		id.authority = fmt.Sprintf("%x", sum[:8])
	}
	return id
}

// mayDiffer is false if either cluster is not known.
func (id clusterID) mayDiffer(other clusterID) bool {
	if id.authority != "" && other.authority != "" {
		if id.authority != other.authority {
			return true
		}
		if id.isLocal() && other.isLocal() { // a tunnel may get a new port each time
			return false
		}
	}
	return id.server != "" && other.server != "" && id.server != other.server
}

func (id clusterID) isLocal() bool { return strings.HasPrefix(id.server, "localhost:") }

func (id clusterID) value() resource.PropertyValue {
	return resource.NewPropertyValue(map[string]any{"server": id.server, "authority": id.authority})
}

func decodeClusterID(stored resource.PropertyValue) clusterID {
	if !stored.IsObject() {
		return clusterID{}
	}
	return clusterID{server: text(stored.ObjectValue()["server"]), authority: text(stored.ObjectValue()["authority"])}
}

// refuseOtherCluster fails if the connection seems to lead to another cluster than the stored resource's, and its objects are not there.
// If the cluster does not say whether they are, a deletion fails too. Anything else only warns, since a preview needs no cluster.
func (s *server) refuseOtherCluster(ctx context.Context, h handler, urn string, stored state, deleting bool) error {
	owner, owns := h.(owner)
	if !owns || stored.cluster == (clusterID{}) || !stored.cluster.mayDiffer(s.config.Load().clusterID()) {
		return nil
	}
	if !deleting { // a deletion waits for a person to log in
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, lifecycle.ContactLimit)
		defer cancel()
	}
	ctx, op, _ := begin(ctx, s, operation{urn: urn, old: stored, inputs: stored.inputs}) // there is a connection, since it has an ID
	defer op.End()
	switch exists, err := owner.exists(ctx, op); {
	case exists:
		return nil
	case err != nil && deleting:
		return op.Failed(err)
	case err != nil:
		op.Warn(fmt.Sprintf("it was created in the cluster at %s, and the kubeconfig may now lead to another: %v", stored.cluster.server, err))
		return nil
	}
	return op.Failed(fmt.Errorf("it was created in the cluster at %s, and the kubeconfig now leads to another, at %s; "+
		"switch back, or run pulumi refresh to drop it from the state and create it anew", stored.cluster.server, s.config.Load().clusterID().server))
}
