package apply

import (
	"regexp"

	"github.com/kubeawait/kubeawait/await"
)

// ID returns the ID under which a provider stores and imports an object:
// "apiVersion=apps/v1,kind=Deployment,namespace=shop,name=web". A cluster-wide
// object has no namespace.
func ID(ref await.Ref) string {
	id := "apiVersion=" + ref.APIVersion + ",kind=" + ref.Kind
	if ref.Namespace != "" {
		id += ",namespace=" + ref.Namespace
	}
	return id + ",name=" + ref.Name
}

var idPattern = regexp.MustCompile(`^apiVersion=([^,]+),kind=([^,]+),(?:namespace=([^,]+),)?name=(.+)$`)

// ParseID is the reverse of [ID]. Its error matches [await.ErrInvalid].
func ParseID(id string) (await.Ref, error) {
	parts := idPattern.FindStringSubmatch(id)
	if parts == nil {
		return await.Ref{}, invalid("the ID %q is not like apiVersion=apps/v1,kind=Deployment,namespace=shop,name=web "+
			"(a cluster-wide kind has no namespace)", id)
	}
	return await.Ref{APIVersion: parts[1], Kind: parts[2], Namespace: parts[3], Name: parts[4]}, nil
}
