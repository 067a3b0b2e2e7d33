package provider

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"k8s.io/client-go/rest"
	clientapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kubeconfig"
	"github.com/kubeawait/kubeawait/internal/secret"
)

var errUnknown = errors.New("is not known until apply")

// connectionSettings are those of HashiCorp's Kubernetes provider, so that a provider block can be copied.
var connectionSettings = []struct {
	name, env, help string
	// namesCluster marks a setting that says which cluster is meant.
	namesCluster, sensitive bool
}{
	{name: "host", env: "KUBE_HOST", namesCluster: true, help: "The API server's URL."},
	{name: "config_path", env: "KUBE_CONFIG_PATH", namesCluster: true, help: "The path of a kubeconfig."},
	{name: "config_paths", env: "KUBE_CONFIG_PATHS", namesCluster: true, help: "The paths of kubeconfigs to merge."},
	{name: "config_context", env: "KUBE_CTX", help: "The kubeconfig's context."},
	{name: "config_context_cluster", env: "KUBE_CTX_CLUSTER", help: "The kubeconfig's cluster, in place of the context's."},
	{name: "config_context_auth_info", env: "KUBE_CTX_AUTH_INFO", help: "The kubeconfig's user, in place of the context's."},
	{name: "cluster_ca_certificate", env: "KUBE_CLUSTER_CA_CERT_DATA", help: "The cluster's root certificates, in PEM."},
	{name: "tls_server_name", env: "KUBE_TLS_SERVER_NAME", help: "The name to expect in the server's certificate."},
	{name: "insecure", env: "KUBE_INSECURE", help: "Do not verify the server's certificate."},
	{name: "proxy_url", env: "KUBE_PROXY_URL", help: "The proxy for all requests."},
	{name: "token", env: "KUBE_TOKEN", sensitive: true, help: "A bearer token."},
	{name: "client_certificate", env: "KUBE_CLIENT_CERT_DATA", help: "A client certificate, in PEM."},
	{name: "client_key", env: "KUBE_CLIENT_KEY_DATA", sensitive: true, help: "The client certificate's key, in PEM."},
	{name: "username", env: "KUBE_USER", help: "The user for basic authentication."},
	{name: "password", env: "KUBE_PASSWORD", sensitive: true, help: "The password for basic authentication."},
}

func connectionAttributes() map[string]schema.Attribute {
	all := map[string]schema.Attribute{}
	for _, s := range connectionSettings {
		help := s.help + " Default: the environment variable `" + s.env + "`."
		switch s.name {
		case "insecure":
			all[s.name] = schema.BoolAttribute{Optional: true, Description: help}
		case "config_paths":
			all[s.name] = schema.ListAttribute{ElementType: types.StringType, Optional: true, Description: help}
		default:
			all[s.name] = schema.StringAttribute{Optional: true, Sensitive: s.sensitive, Description: help}
		}
	}
	return all
}

func execBlock() schema.Block {
	return schema.ListNestedBlock{
		Description: "A program that prints credentials. At most one.",
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"api_version": schema.StringAttribute{Required: true, Description: "The API version of the credentials, such as `client.authentication.k8s.io/v1`."},
			"command":     schema.StringAttribute{Required: true, Description: "The program."},
			"args":        schema.ListAttribute{ElementType: types.StringType, Optional: true, Description: "Its arguments."},
			"env":         schema.MapAttribute{ElementType: types.StringType, Optional: true, Description: "Additions to its environment."},
		}},
	}
}

// restConfig resolves the connection: the provider block, then the KUBE_ variables,
// then the pod's service account. It never reads KUBECONFIG or ~/.kube/config unasked,
// and a setting that is unknown or empty never leads to another cluster.
func restConfig(config attributes, lookupEnv func(string) (string, bool), inCluster func() (*rest.Config, error)) (*rest.Config, error) {
	given, err := connectionValues(config, lookupEnv)
	if err != nil {
		return nil, err
	}
	exec, err := execConfig(config)
	if err != nil {
		return nil, err
	}
	if len(given) == 0 && exec == nil {
		own, err := inCluster()
		if errors.Is(err, rest.ErrNotInCluster) {
			err = errors.New(`set config_path or host in the provider block, or KUBE_CONFIG_PATH; ` +
				`for kubectl's current context, config_path = "~/.kube/config"`)
		}
		return own, err
	}

	source, err := sourceOf(given)
	if err != nil {
		return nil, err
	}
	if len(source.Paths) == 0 && given["host"] == "" {
		return nil, errors.New("the provider's connection settings name no cluster: set host or config_path")
	}
	source.Overrides.AuthInfo.Exec = exec
	resolved, _, err := source.Load()
	switch {
	case errors.Is(err, kubeconfig.ErrNoCluster):
		err = fmt.Errorf("the kubeconfig %s names no cluster: set config_context", strings.Join(source.Paths, ", "))
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("reading the kubeconfig: %w", err)
	}
	return resolved, err
}

// connectionValues returns the settings that are given, as text.
func connectionValues(config attributes, lookupEnv func(string) (string, bool)) (map[string]string, error) {
	blockNamesCluster := false // then no variable may name another
	for _, s := range connectionSettings {
		blockNamesCluster = blockNamesCluster || s.namesCluster && config.has(s.name)
	}
	given := map[string]string{}
	for _, s := range connectionSettings {
		source, value, set := s.name, config.text(s.name), config.has(s.name)
		switch {
		case !config.known(s.name):
			return nil, fmt.Errorf("the provider's %s %w", s.name, errUnknown)
		case set && s.name == "config_paths":
			paths := config.list(s.name)
			value = strings.Join(paths, string(filepath.ListSeparator))
			if slices.Contains(paths, "") {
				value = ""
			}
		case !set && (!s.namesCluster || !blockNamesCluster):
			source = s.env
			value, set = lookupEnv(s.env)
		}
		if set && value == "" && (s.namesCluster || strings.HasPrefix(s.name, "config_context")) {
			return nil, fmt.Errorf("%s is empty, and no other cluster stands in for the one that it should name", source)
		}
		if set {
			given[s.name] = value
		}
	}
	return given, nil
}

// givenConnection returns the settings that choose the cluster, for the commands that a failure suggests.
func givenConnection(config attributes, lookupEnv func(string) (string, bool)) await.Connection {
	given, err := connectionValues(config, lookupEnv)
	source, sourceErr := sourceOf(given)
	if err != nil || sourceErr != nil {
		return await.Connection(kubeconfig.Unknown)
	}
	return await.Connection(source.Absolute().Connection())
}

func sourceOf(given map[string]string) (kubeconfig.Source, error) {
	source := kubeconfig.Source{MustExist: true} // or the next file's cluster would stand in for a missing one's
	if err := secret.CheckKubeconfigPaths(cmp.Or(given["config_path"], given["config_paths"])); err != nil {
		return source, fmt.Errorf("config_path or config_paths: %w", err)
	}
	paths := filepath.SplitList(given["config_paths"])
	if given["config_path"] != "" {
		paths = []string{given["config_path"]}
	}
	home, _ := os.UserHomeDir() // without one, a path under ~ is not found
	for _, path := range paths {
		source.Paths = append(source.Paths, kubeconfig.ExpandHome(path, home))
	}
	if len(paths) > 0 {
		source.Overrides.CurrentContext = given["config_context"]
		source.Overrides.Context = clientapi.Context{Cluster: given["config_context_cluster"], AuthInfo: given["config_context_auth_info"]}
	}
	insecure, err := strconv.ParseBool(cmp.Or(given["insecure"], "false"))
	if err != nil {
		return source, fmt.Errorf("KUBE_INSECURE is %q: want true or false", given["insecure"])
	}
	server := given["host"]
	if server != "" && !strings.Contains(server, "://") {
		server = "https://" + server // or client-go would send no credentials
	}
	source.Overrides.ClusterInfo = clientapi.Cluster{
		Server: server, TLSServerName: given["tls_server_name"], ProxyURL: given["proxy_url"],
		CertificateAuthorityData: []byte(given["cluster_ca_certificate"]), InsecureSkipTLSVerify: insecure,
	}
	source.Overrides.AuthInfo = clientapi.AuthInfo{
		Token: given["token"], Username: given["username"], Password: given["password"],
		ClientCertificateData: []byte(given["client_certificate"]), ClientKeyData: []byte(given["client_key"]),
	}
	return source, nil
}

func execConfig(config attributes) (*clientapi.ExecConfig, error) {
	if !config.known("exec") {
		return nil, fmt.Errorf("the provider's exec %w", errUnknown)
	}
	blocks := elements(config["exec"])
	if len(blocks) == 0 {
		return nil, nil
	}
	if len(blocks) > 1 {
		return nil, errors.New("the provider has more than one exec block")
	}
	block := attributesOf(blocks[0])
	exec := &clientapi.ExecConfig{
		APIVersion: block.text("api_version"), Command: block.text("command"), Args: block.list("args"),
		InteractiveMode: clientapi.NeverExecInteractiveMode,
	}
	env := attributesOf(block["env"])
	for _, name := range slices.Sorted(maps.Keys(env)) {
		exec.Env = append(exec.Env, clientapi.ExecEnvVar{Name: name, Value: env.text(name)})
	}
	return exec, nil
}
