package yaml

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// hides requires that neither an output nor the state holds a value. Each ends in "swordfish".
func (s *stack) hides(output string) {
	s.t.Helper()
	for _, form := range []string{"swordfish", "d29yZGZp", "c3dvcmRm", "b3JkZmlz"} { // in base64, at each offset
		require.NotContains(s.t, output+s.stateFile(), form)
	}
}

func TestSecretData(t *testing.T) {
	s := newStack(t, "secret-data")
	secrets := cluster.Client.CoreV1().Secrets(s.namespace)
	holds := func(want map[string][]byte) {
		t.Helper()
		secret, err := secrets.Get(t.Context(), "credentials", metav1.GetOptions{})
		require.NoError(t, err)
		require.Equal(t, want, secret.Data)
	}
	edit := func(values string) {
		_, err := secrets.Patch(t.Context(), "credentials", types.MergePatchType, []byte(`{"stringData": `+values+`}`), metav1.PatchOptions{})
		require.NoError(t, err)
	}
	written := map[string][]byte{"password": []byte("first-swordfish"), "token": []byte("kept-swordfish")}

	s.hides(s.up("1-create", "--diff").succeeds())
	holds(written)
	require.JSONEq(t, `{"password": "first-swordfish", "token": "kept-swordfish"}`, s.pulumi("stack", "output", "seen", "--show-secrets", "--json").succeeds())

	edit(`{"password": "edited-swordfish"}`)
	s.hides(s.up("1-create", "--diff", "--refresh").succeeds("1 updated"))
	holds(written)

	edit(`{"password": "edited-swordfish"}`)
	s.hides(s.up("2-ignore", "--diff").succeeds())
	holds(map[string][]byte{"password": []byte("edited-swordfish")})

	s.hides(s.up("3-unset", "--diff").succeeds())
	require.JSONEq(t, `{"password": "edited-swordfish"}`, s.pulumi("stack", "output", "written", "--show-secrets", "--json").succeeds(), "the editor's key stays")
	s.hides(s.preview("3-unset", "--refresh", "--expect-no-changes").succeeds())
}

func TestAFirstPreviewShowsNoSecretWhileTheKubeconfigIsUnknown(t *testing.T) {
	s := newStack(t, "first-preview")
	s.config["kubeconfig"], s.config["namespace"] = cluster.Kubeconfig, s.namespace
	_, err := cluster.Client.CoreV1().ConfigMaps(s.namespace).Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "theirs"}}, metav1.CreateOptions{})
	require.NoError(t, err)
	s.hides(s.preview("1-create").succeeds("password: [secret]", "1 to import"))
	require.NotContains(t, s.configMaps(), "cluster")
	s.hides(s.up("1-create", "--diff").succeeds("1 imported"))
	require.NotContains(t, s.stateFile(), "not known")
	secret, err := cluster.Client.CoreV1().Secrets(s.namespace).Get(t.Context(), "credentials", metav1.GetOptions{})
	require.NoError(t, err)
	require.Equal(t, map[string][]byte{"password": []byte("first-swordfish"), "token": []byte("second-swordfish")}, secret.Data)
}

func TestWaitShowsOnlyIdentityAndStatus(t *testing.T) {
	s := newStack(t, "wait-secrecy")
	services := cluster.Client.CoreV1().Services(s.namespace)
	_, err := services.Create(t.Context(), &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: "theirs", Annotations: map[string]string{"token": "first-swordfish"}},
		Spec:       corev1.ServiceSpec{Selector: map[string]string{"key": "first-swordfish"}, Ports: []corev1.ServicePort{{Port: 80}}},
	}, metav1.CreateOptions{})
	require.NoError(t, err)
	s.hides(s.up("1-create", "--diff").succeeds(`"theirs"`))
	require.JSONEq(t, `{"name": "theirs", "balancer": {}, "token": "[secret]"}`, s.pulumi("stack", "output", "--json").succeeds())

	_, err = services.Patch(t.Context(), "theirs", types.MergePatchType, []byte(`{"spec": {"selector": {"key": "second-swordfish"}}}`), metav1.PatchOptions{})
	require.NoError(t, err)
	s.hides(s.refresh().succeeds())
	s.hides(s.up("2-trigger", "--diff").succeeds("1 updated"))
	s.hides(s.pulumi("destroy", "--yes", "--skip-preview", "--diff").succeeds())
}

func TestImportedSecretKeepsTheValuesThatItsCodeLacks(t *testing.T) {
	s := newStack(t, "secret-import")
	s.up("1-with-values").succeeds()
	s.pulumi("state", "delete", "--yes", s.state()["login"].URN).succeeds()
	id := "apiVersion=v1,kind=Secret,namespace=" + s.namespace + ",name=login"
	s.hides(s.pulumi("import", objectType, "login", id, "--yes", "--skip-preview", "--protect=false").succeeds("kind: Secret"))

	for _, team := range []string{"a", "b"} {
		s.config["team"] = team
		s.hides(s.up("2-as-generated").succeeds("1 updated"))
		secret, err := cluster.Client.CoreV1().Secrets(s.namespace).Get(t.Context(), "login", metav1.GetOptions{})
		require.NoError(t, err)
		require.Equal(t, "first-swordfish", string(secret.Data["password"]))
	}
}
