package kubeconfig

import (
	"cmp"

	// These two were removed from client-go. What is left of them names the exec plugin to use.
	_ "k8s.io/client-go/plugin/pkg/client/auth/azure"
	_ "k8s.io/client-go/plugin/pkg/client/auth/gcp"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubeawait/kubeawait/clock"
	"github.com/kubeawait/kubeawait/internal/kubeconfig/oidc"
)

// useOIDC has package oidc log in, if the connection's auth-provider is that one.
func (s Source) useOIDC(config *rest.Config, merged *api.Config) {
	if config.AuthProvider == nil || config.AuthProvider.Name != "oidc" {
		return
	}
	user := s.Overrides.Context.AuthInfo // found once, since the current context may change during a run
	context := merged.Contexts[cmp.Or(s.Overrides.CurrentContext, merged.CurrentContext)]
	if user == "" && context != nil {
		user = context.AuthInfo
	}
	origin := oidc.Kubeconfig{Reread: func() oidc.Config {
		now, err := s.Read()
		if err != nil || now.AuthInfos[user] == nil || now.AuthInfos[user].AuthProvider == nil {
			return nil
		}
		return now.AuthInfos[user].AuthProvider.Config
	}}
	if s.Contents == "" {
		origin.Files = config.AuthConfigPersister
	}
	config.Wrap(oidc.New(clock.Real(), config.AuthProvider.Config, origin).Wrap)
	config.AuthProvider, config.AuthConfigPersister = nil, nil
}
