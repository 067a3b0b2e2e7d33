package server

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kubeconfig"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// surroundings is where a connection is looked for when the provider names none.
type surroundings struct {
	kubeconfigEnv string
	home          string
	inCluster     func() (*rest.Config, string, error)
}

func machine() surroundings {
	home, _ := os.UserHomeDir() // without one, there is no ~/.kube/config
	return surroundings{kubeconfigEnv: os.Getenv(clientcmd.RecommendedConfigPathEnvVar), home: home, inCluster: inCluster}
}

func inCluster() (*rest.Config, string, error) {
	config, err := rest.InClusterConfig()
	if err != nil {
		return nil, "", err
	}
	namespace, _ := os.ReadFile(filepath.Join(filepath.Dir(config.BearerTokenFile), "namespace")) // empty means "default"
	return config, strings.TrimSpace(string(namespace)), nil
}

// source returns the first of the provider's kubeconfig, KUBECONFIG and ~/.kube/config that is
// set, and what errors call it. If none is, that name is empty.
func (s surroundings) source(properties resource.PropertyMap) (source kubeconfig.Source, name string, err error) {
	const own = "the provider's kubeconfig"
	source.Overrides.CurrentContext = text(properties["context"])
	setting := text(properties["kubeconfig"])
	inHome := filepath.Join(s.home, clientcmd.RecommendedHomeDir, clientcmd.RecommendedFileName)
	switch {
	case secret.IsKubeconfigText(setting):
		source.Contents = setting
		return source, own, nil
	case setting != "":
		source.Paths, source.MustExist = []string{kubeconfig.ExpandHome(setting, s.home)}, true
		if secret.CheckKubeconfigPaths(source.Paths[0]) != nil {
			err = errors.New(own + ": it is neither a file's path nor YAML or JSON")
		}
		return source, own, err
	case s.kubeconfigEnv != "":
		if err := secret.CheckKubeconfigPaths(s.kubeconfigEnv); err != nil {
			return source, "", fmt.Errorf("KUBECONFIG: %w", err)
		}
		source.Paths = filepath.SplitList(s.kubeconfigEnv)
		return source, "KUBECONFIG=" + s.kubeconfigEnv, nil
	case s.home != "" && !isMissing(inHome):
		source.Paths, source.IsDefault = []string{inHome}, true
		return source, inHome, nil
	}
	return source, "", nil
}

// load returns the connection and its default namespace.
func (s surroundings) load(properties resource.PropertyMap) (*rest.Config, string, error) {
	for _, key := range []resource.PropertyKey{"kubeconfig", "context", "namespace"} {
		value := revealed(properties[key])
		if value.HasValue() && strings.TrimSpace(text(value)) == "" {
			return nil, "", fmt.Errorf("the provider's %s is empty or not known yet", key)
		}
	}
	source, name, err := s.source(properties)
	switch {
	case err != nil:
		return nil, "", err
	case name == "" && source.Overrides.CurrentContext != "":
		return nil, "", fmt.Errorf("there is no kubeconfig to find context %q in: set kubeawait:kubeconfig or KUBECONFIG", source.Overrides.CurrentContext)
	case name == "":
		config, namespace, err := s.inCluster()
		if errors.Is(err, rest.ErrNotInCluster) {
			err = errors.New("there is no kubeconfig: set kubeawait:kubeconfig or KUBECONFIG, or create ~/.kube/config")
		}
		return config, namespace, err
	}
	config, namespace, err := source.Load()
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", name, err)
	}
	return config, namespace, nil
}

// given returns how the properties choose the cluster, for the commands that a failure suggests.
func (s surroundings) given(properties resource.PropertyMap) await.Connection {
	source, _, err := s.source(properties)
	if err != nil || properties["kubeconfig"].ContainsUnknowns() || properties["context"].ContainsUnknowns() {
		return await.Connection(kubeconfig.Unknown)
	}
	return await.Connection(source.Absolute().Connection())
}

// sameServer reports whether two addresses are spellings of one API server's.
func sameServer(a, b string) bool {
	// An address without a scheme fits either.
	return canonical(a, "https") == canonical(b, "https") || canonical(a, "http") == canonical(b, "http")
}

// canonical returns a server's host, port and path in one spelling. The path counts, since
// a proxy may serve several clusters.
func canonical(server, defaultScheme string) string {
	if !strings.Contains(server, "://") {
		server = defaultScheme + "://" + server
	}
	address, err := url.Parse(server)
	if err != nil {
		return server
	}
	host := strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
	ip, err := netip.ParseAddr(host)
	if err == nil {
		host = ip.Unmap().String()
	}
	if host == "127.0.0.1" || host == "::1" {
		host = "localhost"
	}
	port := strings.TrimLeft(address.Port(), "0")
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[address.Scheme]
	}
	return net.JoinHostPort(host, port) + path.Clean("/"+address.Path)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, os.ErrNotExist)
}
