// Package kubeconfig loads a kubeconfig for the command and the providers. It reads only the
// source that it is given: client-go's usual loader would go on from an empty or missing
// kubeconfig to the next default, which is another cluster.
//
// It registers auth-providers with client-go, so no package that a host imports may import it.
package kubeconfig

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	_ "k8s.io/client-go/plugin/pkg/client/auth" // oidc, and the notices that gcp and azure have been removed
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubeawait/kubeawait/internal/shell"
)

// ErrNoCluster means that neither the kubeconfig nor the overrides name a cluster.
var ErrNoCluster = errors.New("it is missing or empty, or has no current context")

// Unknown stands for a connection that a plan does not know yet. It names a context for
// the user to fill in, so that a pasted command does not act on the current one.
var Unknown = shell.Connection{Context: "YOUR-CONTEXT"}

// Source says which cluster the user chose.
type Source struct {
	// Contents is a kubeconfig's text, to use in place of Paths.
	Contents string
	// Paths are merged. Errors quote them, so check them with secret.CheckKubeconfigPaths first.
	Paths []string
	// MustExist makes a missing file an error. Otherwise it is skipped, as in KUBECONFIG.
	MustExist bool
	// IsDefault says that Paths is ~/.kube/config, which a suggested command need not name.
	IsDefault bool
	// IfEmpty, unless nil, is used if the files hold nothing.
	IfEmpty   *api.Config
	Overrides clientcmd.ConfigOverrides
}

// Read returns the kubeconfig, without the overrides.
func (s Source) Read() (*api.Config, error) {
	if s.Contents != "" {
		config, err := clientcmd.Load([]byte(s.Contents))
		if err != nil {
			return nil, errors.New("its contents do not parse") // the parser may quote a credential
		}
		return config, nil
	}
	for _, path := range s.Paths {
		if _, err := os.Stat(path); err != nil && s.MustExist {
			return nil, err
		}
	}
	config, err := s.files().Load()
	if err == nil && s.IfEmpty != nil && api.IsConfigEmpty(config) {
		return s.IfEmpty, nil
	}
	return config, err
}

func (s Source) files() *clientcmd.ClientConfigLoadingRules {
	return &clientcmd.ClientConfigLoadingRules{Precedence: s.Paths}
}

// Load returns the connection and its default namespace. It sends no request.
func (s Source) Load() (*rest.Config, string, error) {
	merged, err := s.Read()
	if err != nil {
		return nil, "", err
	}
	// An auth-provider saves its refreshed tokens in the files. With contents there are none, and it keeps them in memory.
	chosen := clientcmd.NewNonInteractiveClientConfig(*merged, s.Overrides.CurrentContext, &s.Overrides, s.files())
	config, err := chosen.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		err = ErrNoCluster
	}
	if err != nil {
		return nil, "", err
	}
	namespace, _, err := chosen.Namespace()
	return config, namespace, err
}

// Connection returns what a suggested kubectl command needs to reach the same cluster. That
// includes the paths in KUBECONFIG, which may have been set for this one run.
func (s Source) Connection() shell.Connection {
	given := s.Overrides
	connection := shell.Connection{
		Context: given.CurrentContext, Cluster: given.Context.Cluster, User: given.Context.AuthInfo, Server: given.ClusterInfo.Server,
	}
	if !s.IsDefault {
		connection.Kubeconfigs = s.Paths
	}
	if s.Contents != "" { // kubectl takes no contents, so name their context and server instead
		contents, readErr := s.Read()
		config, _, err := s.Load()
		if readErr != nil || err != nil {
			return Unknown
		}
		connection.Context, connection.Server = cmp.Or(connection.Context, contents.CurrentContext), config.Host
	}
	return connection
}

// Absolute returns a copy with absolute paths. A provider's suggested commands need those,
// since the user's shell may not be in the folder in which the host runs the provider.
func (s Source) Absolute() Source {
	var paths []string
	for _, path := range s.Paths {
		if full, err := filepath.Abs(path); err == nil {
			path = full
		}
		paths = append(paths, path)
	}
	s.Paths = paths
	return s
}

// ExpandHome replaces a leading "~/" with the home folder, if there is one.
func ExpandHome(path, home string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok && home != "" {
		return filepath.Join(home, rest)
	}
	return path
}
