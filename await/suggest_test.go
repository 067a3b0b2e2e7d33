package await_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/await"
)

func TestEverySuggestedCommandNamesTheCluster(t *testing.T) {
	connection := await.Connection{Kubeconfigs: []string{"/my files/config"}, Context: "staging", Server: "https://me:pw@host"}
	for name, scenario := range failures {
		t.Run(name, func(t *testing.T) {
			var plain, directed string
			stage(t, func(sc scene) { plain = scenario(sc).failure().Try })
			stage(t, func(sc scene) {
				sc.client = sc.Client(await.WithConnection(connection), await.WithDefaults(await.Redact("staging")))
				directed = scenario(sc).failure().Try
			})
			if rest, isCommand := strings.CutPrefix(plain, "kubectl "); isCommand {
				plain = "kubectl --kubeconfig '/my files/config' --context staging --server https://host " + rest
			}
			require.Equal(t, plain, directed)
		})
	}
}

func TestANameStaysAName(t *testing.T) {
	for name, want := range map[string]string{
		"--all":           "kubectl -n shop describe -- role --all",
		"a;b c":           "kubectl -n shop describe role 'a;b c'",
		"a\nreboot":       "",
		"a?token=b":       "",
		"##[error]\u202e": "",
	} {
		stage(t, func(sc scene) {
			role := sc.Write(plain("rbac.authorization.k8s.io/v1", "Role", name))
			e := sc.start(sc.client.Creation, role, await.WaitFor("condition=Never"), await.Timeout(s)).failure()
			require.Equal(sc.t, want, e.Try)
			require.NotRegexp(sc.t, "##\\[|\n|\u202e", e.Error())
		})
	}
}
