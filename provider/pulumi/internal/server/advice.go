package server

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/internal/shell"
)

// defaultProvider matches the names that Pulumi gives the providers that it makes itself.
var defaultProvider = regexp.MustCompile(`^default(_|$)`)

// importCommand names the stack and the provider, or it could read another cluster.
func importCommand(provider, urn resource.URN, id string, moreFlags ...string) string {
	flags := []string{"--stack", string(urn.Stack())}
	if provider.IsValid() && !defaultProvider.MatchString(provider.Name()) {
		flags = append(flags, "--provider", "provider="+string(provider))
	}
	return shell.Command("pulumi import", []string{string(urn.Type()), urn.Name(), id}, append(flags, moreFlags...)...)
}

func forgetCommand(urn resource.URN) string {
	return shell.Command("pulumi state delete", []string{string(urn)}, "--stack", string(urn.Stack()))
}

func adviseForce(conflict error) error {
	return fmt.Errorf("%w; set forceConflicts: true to take over, or leave the field out of the manifest", conflict)
}

// adviseNoCheck is for the error of a preview's dry run, which may be nil.
func adviseNoCheck(err error) error {
	if !errors.Is(err, apply.ErrSchema) {
		return err
	}
	return fmt.Errorf("%w; a dry run found this: if the update itself makes the manifest valid, set noCheck: true", err)
}
