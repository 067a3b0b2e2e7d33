package server

import (
	"cmp"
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
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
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

// load returns the connection and its default namespace. Only the first source that
// is named counts: client-go's own loader would go on from an empty or missing one to
// the next, which is another cluster.
func (s surroundings) load(properties resource.PropertyMap) (*rest.Config, string, error) {
	for _, key := range []resource.PropertyKey{"kubeconfig", "context", "namespace"} {
		if value := revealed(properties[key]); value.HasValue() && strings.TrimSpace(text(value)) == "" {
			return nil, "", fmt.Errorf("the provider's %s is empty or not known yet", key)
		}
	}
	kubeconfig, context := text(properties["kubeconfig"]), text(properties["context"])
	inHome := filepath.Join(s.home, clientcmd.RecommendedHomeDir, clientcmd.RecommendedFileName)

	var source string
	var loaded *api.Config
	var err error
	switch {
	case secret.IsKubeconfigText(kubeconfig):
		source = "the provider's kubeconfig"
		if loaded, err = clientcmd.Load([]byte(kubeconfig)); err != nil {
			err = errors.New("its contents do not parse") // the parser may quote a credential
		}
	case kubeconfig != "":
		source = "the provider's kubeconfig"
		loaded, err = s.loadFile(kubeconfig)
	case s.kubeconfigEnv != "":
		if err := secret.CheckKubeconfigPaths(s.kubeconfigEnv); err != nil {
			return nil, "", fmt.Errorf("KUBECONFIG: %w", err)
		}
		source = "KUBECONFIG=" + s.kubeconfigEnv
		loaded, err = (&clientcmd.ClientConfigLoadingRules{Precedence: filepath.SplitList(s.kubeconfigEnv)}).Load()
	case s.home != "" && !isMissing(inHome):
		source = inHome
		loaded, err = s.loadFile(inHome)
	case context != "":
		return nil, "", fmt.Errorf("there is no kubeconfig to find context %q in: set kubeawait:kubeconfig or KUBECONFIG", context)
	default:
		config, namespace, err := s.inCluster()
		if errors.Is(err, rest.ErrNotInCluster) {
			err = errors.New("there is no kubeconfig: set kubeawait:kubeconfig or KUBECONFIG, or create ~/.kube/config")
		}
		return config, namespace, err
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", source, err)
	}

	chosen := clientcmd.NewNonInteractiveClientConfig(*loaded, context, &clientcmd.ConfigOverrides{}, nil)
	config, err := chosen.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		err = errors.New("it is missing or empty, or has no current context")
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", source, err)
	}
	namespace, _, err := chosen.Namespace()
	return config, namespace, err
}

func (s surroundings) loadFile(path string) (*api.Config, error) {
	path = s.expand(path)
	if secret.CheckKubeconfigPaths(path) != nil {
		return nil, errors.New("it is neither a file's path nor YAML or JSON")
	}
	return (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}).Load()
}

func (s surroundings) expand(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && s.home != "" {
		return filepath.Join(s.home, rest)
	}
	return path
}

// given returns how the properties choose the cluster, for the commands that a failure suggests.
// kubectl cannot be given a kubeconfig's contents, so their context and server stand for them.
func (s surroundings) given(properties resource.PropertyMap) await.Connection {
	kubeconfig, given := text(properties["kubeconfig"]), await.Connection{Context: text(properties["context"])}
	switch {
	case properties["kubeconfig"].ContainsUnknowns() || properties["context"].ContainsUnknowns():
		return lifecycle.UnknownConnection
	case secret.IsKubeconfigText(kubeconfig):
		config, _, err := s.load(properties)
		contents, parseErr := clientcmd.Load([]byte(kubeconfig))
		if err != nil || parseErr != nil {
			return lifecycle.UnknownConnection
		}
		given.Context, given.Server = cmp.Or(given.Context, contents.CurrentContext), config.Host
	case secret.CheckKubeconfigPaths(cmp.Or(s.expand(kubeconfig), s.kubeconfigEnv)) != nil:
		return lifecycle.UnknownConnection
	case kubeconfig != "":
		given.Kubeconfigs = lifecycle.AbsolutePaths(s.expand(kubeconfig))
	default: // the variable may have been set for this one run
		given.Kubeconfigs = lifecycle.AbsolutePaths(filepath.SplitList(s.kubeconfigEnv)...)
	}
	return given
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
