package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // kubeconfigs with an auth-provider
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// connection holds kubectl's connection flags.
type connection struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
}

func (c *connection) bind(root *cobra.Command) {
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	names.Timeout.Description = "How long to wait for a single request other than a watch before trying it again; 0 means no limit"
	clientcmd.BindOverrideFlags(&c.overrides, root.PersistentFlags(), names)
	root.PersistentFlags().StringVar(&c.kubeconfig, "kubeconfig", "", "Path to the kubeconfig file")
	_ = root.RegisterFlagCompletionFunc("context", c.completeContext) // fails only for a flag that does not exist
}

func (c *connection) rules() *clientcmd.ClientConfigLoadingRules {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = c.kubeconfig
	rules.MigrationRules = nil // they would write to the home folder
	rules.WarnIfAllMissing = false
	return rules
}

// open returns a client and the namespace of objects that name none. With no
// kubeconfig it uses a pod's service account, and never guesses at a server.
func (c *connection) open(host Host, warnings rest.WarningHandler) (*apply.Client, string, error) {
	config, namespace, err := c.load(host.ServiceAccount)
	if err != nil {
		return nil, "", err
	}
	config.UserAgent = fmt.Sprintf("kubeawait/%s (%s/%s)", strings.Trim(host.Version, "()"), runtime.GOOS, runtime.GOARCH)
	config.WarningHandler = warnings
	if config.ExecProvider != nil {
		config.ExecProvider.StdinUnavailable = true
		config.ExecProvider.StdinUnavailableMessage = "kubeawait never prompts: log in first"
	}
	if timeout := config.Timeout; timeout > 0 {
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return bounded{next, timeout} })
	}
	client, err := apply.New(config, await.WithConnection(c.given()))
	if err != nil {
		return nil, "", badInput(err)
	}
	return client, namespace, nil
}

// given returns how the cluster was chosen, for the commands that a failure suggests.
func (c *connection) given() await.Connection {
	given := await.Connection{
		Context: c.overrides.CurrentContext, Cluster: c.overrides.Context.Cluster, User: c.overrides.Context.AuthInfo, Server: c.overrides.ClusterInfo.Server,
	}
	// The variable may have been set for this one command.
	given.Kubeconfigs = filepath.SplitList(os.Getenv(clientcmd.RecommendedConfigPathEnvVar))
	if c.kubeconfig != "" {
		given.Kubeconfigs = []string{c.kubeconfig}
	}
	return given
}

func (c *connection) load(serviceAccount string) (*rest.Config, string, error) {
	if err := secret.CheckKubeconfigPaths(cmp.Or(c.kubeconfig, os.Getenv(clientcmd.RecommendedConfigPathEnvVar))); err != nil {
		return nil, "", badInput(fmt.Errorf("--kubeconfig or KUBECONFIG: %w", err))
	}
	rules := c.rules()
	merged, err := rules.Load()
	if err != nil {
		return nil, "", badInput(fmt.Errorf("kubeconfig: %w", err))
	}
	// Whoever names a kubeconfig or a server does not mean the cluster that we happen to
	// run in. client-go's own fall-back would go there if that kubeconfig were empty.
	if c.kubeconfig+os.Getenv(clientcmd.RecommendedConfigPathEnvVar)+c.overrides.ClusterInfo.Server == "" && clientcmdapi.IsConfigEmpty(merged) {
		addPodContext(merged, serviceAccount)
	}
	loader := clientcmd.NewNonInteractiveClientConfig(*merged, c.overrides.CurrentContext, &c.overrides, rules)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		where := strings.Join(rules.GetLoadingPrecedence(), ", ")
		return nil, "", classified{errors.New("no kubeconfig with a current context at " + where + ": set KUBECONFIG, --kubeconfig or --context"), await.ErrUnobservable}
	}
	var namespace string
	if err == nil {
		namespace, _, err = loader.Namespace()
	}
	if err != nil {
		return nil, "", badInput(fmt.Errorf("kubeconfig: %w", err))
	}
	return config, namespace, nil
}

// addPodContext makes the pod's service account the current context, if we run in a pod that has one.
func addPodContext(config *clientcmdapi.Config, folder string) {
	host, port, token := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"), filepath.Join(folder, "token")
	if folder == "" || host == "" || port == "" {
		return
	}
	if _, err := os.Stat(token); err != nil {
		return
	}
	const name = "in-cluster"
	namespace, _ := os.ReadFile(filepath.Clean(filepath.Join(folder, "namespace"))) // without one, it is "default"
	config.Clusters[name] = &clientcmdapi.Cluster{Server: "https://" + net.JoinHostPort(host, port), CertificateAuthority: filepath.Join(folder, "ca.crt")}
	config.AuthInfos[name] = &clientcmdapi.AuthInfo{TokenFile: token}
	config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name, Namespace: cmp.Or(os.Getenv("POD_NAMESPACE"), strings.TrimSpace(string(namespace)))}
	config.CurrentContext = name
}

// bounded carries out --request-timeout. The library drops the configuration's own
// timeout, because that would cut watches too.
type bounded struct {
	next    http.RoundTripper
	timeout time.Duration
}

func (b bounded) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Query().Has("watch") {
		return b.next.RoundTrip(request)
	}
	client := http.Client{Transport: b.next, Timeout: b.timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return client.Do(request)
}
