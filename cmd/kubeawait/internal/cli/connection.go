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
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kubeconfig"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// connection holds kubectl's connection flags, which all verbs share.
type connection struct {
	host       Host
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

// open returns a client and the namespace of objects that name none. With no
// kubeconfig it uses a pod's service account, and never guesses at a server. waits says how many are under way.
func (c *connection) open(warnings rest.WarningHandler, waits func() int) (*apply.Client, string, error) {
	source, err := c.source()
	if err != nil {
		return nil, "", err
	}
	config, namespace, err := source.Load()
	if errors.Is(err, kubeconfig.ErrNoCluster) {
		const advice = "no kubeconfig with a current context at %s: set KUBECONFIG, --kubeconfig or --context"
		return nil, "", classified{fmt.Errorf(advice, strings.Join(source.Paths, ", ")), await.ErrUnobservable}
	} else if err != nil {
		return nil, "", badInput(fmt.Errorf("kubeconfig: %w", err))
	}
	config.UserAgent = fmt.Sprintf("kubeawait/%s (%s/%s)", strings.Trim(c.host.Version, "()"), runtime.GOOS, runtime.GOARCH)
	config.WarningHandler = warnings
	if config.ExecProvider != nil {
		config.ExecProvider.StdinUnavailable = true
		config.ExecProvider.StdinUnavailableMessage = "kubeawait never prompts: log in first"
	}
	if timeout := config.Timeout; timeout > 0 {
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return requestTimeout{next, timeout} })
	}
	config.Dial = dialInBatches(waits)
	client, err := apply.New(config, await.WithConnection(await.Connection(source.Connection())))
	if err != nil {
		return nil, "", badInput(err)
	}
	return client, namespace, nil
}

// source returns the first of --kubeconfig, KUBECONFIG and ~/.kube/config that is set.
func (c *connection) source() (kubeconfig.Source, error) {
	source := kubeconfig.Source{Paths: clientcmd.NewDefaultClientConfigLoadingRules().Precedence, Overrides: c.overrides}
	named := cmp.Or(c.kubeconfig, os.Getenv(clientcmd.RecommendedConfigPathEnvVar))
	if err := secret.CheckKubeconfigPaths(named); err != nil {
		return source, badInput(fmt.Errorf("--kubeconfig or KUBECONFIG: %w", err))
	}
	if c.kubeconfig != "" {
		source.Paths, source.MustExist = []string{c.kubeconfig}, true
	}
	source.IsDefault = named == ""
	// Whoever names a kubeconfig or a server does not mean the cluster that we happen to run in.
	if named == "" && c.overrides.ClusterInfo.Server == "" {
		source.IfEmpty = podKubeconfig(c.host.ServiceAccount)
	}
	return source, nil
}

// podKubeconfig returns a kubeconfig for the pod's service account, or nil if we run in no pod that has one.
func podKubeconfig(folder string) *clientcmdapi.Config {
	host, port, token := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT"), filepath.Join(folder, "token")
	if folder == "" || host == "" || port == "" {
		return nil
	}
	if _, err := os.Stat(token); err != nil {
		return nil
	}
	const name = "in-cluster"
	saved, _ := os.ReadFile(filepath.Clean(filepath.Join(folder, "namespace"))) // without one, it is "default"
	namespace := cmp.Or(os.Getenv("POD_NAMESPACE"), strings.TrimSpace(string(saved)))
	cluster := &clientcmdapi.Cluster{Server: "https://" + net.JoinHostPort(host, port), CertificateAuthority: filepath.Join(folder, "ca.crt")}
	return &clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {TokenFile: token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: namespace}},
		CurrentContext: name,
	}
}

// requestTimeout carries out --request-timeout. The library drops the configuration's own
// timeout, because that would cut watches too.
type requestTimeout struct {
	next    http.RoundTripper
	timeout time.Duration
}

func (t requestTimeout) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Query().Has("watch") {
		return t.next.RoundTrip(request)
	}
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := http.Client{Transport: t.next, Timeout: t.timeout, CheckRedirect: noRedirect}
	return client.Do(request)
}
