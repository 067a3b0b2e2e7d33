package sandbox

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Rights are the RBAC rules of an Account.
type Rights struct {
	Namespace []rbacv1.PolicyRule // in the account's own namespace
	Cluster   []rbacv1.PolicyRule // everywhere
}

// An Account holds a service account's credentials.
type Account struct {
	// Kubeconfig is the path of a kubeconfig whose default namespace is the account's.
	Kubeconfig string
	// Config is what Kubeconfig holds.
	Config *rest.Config
}

// Account creates a service account in the namespace, and returns once its rights are in force.
// It lasts until the test ends.
func (c *Cluster) Account(t testing.TB, namespace string, rights Rights) Account {
	t.Helper()
	ctx, rbac, create := t.Context(), c.Client.RbacV1(), metav1.CreateOptions{}
	accounts := c.Client.CoreV1().ServiceAccounts(namespace)
	created, err := accounts.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{GenerateName: namespace + "-"}}, create)
	require.NoError(t, err)
	name := created.Name
	deleteAfter(t, accounts.Delete, name)

	meta := metav1.ObjectMeta{Name: name}
	subjects := []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}}
	_, err = rbac.Roles(namespace).Create(ctx, &rbacv1.Role{ObjectMeta: meta, Rules: rights.Namespace}, create)
	require.NoError(t, err)
	_, err = rbac.RoleBindings(namespace).Create(ctx,
		&rbacv1.RoleBinding{ObjectMeta: meta, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name}}, create)
	require.NoError(t, err)
	_, err = rbac.ClusterRoles().Create(ctx, &rbacv1.ClusterRole{ObjectMeta: meta, Rules: rights.Cluster}, create)
	require.NoError(t, err)
	deleteAfter(t, rbac.ClusterRoles().Delete, name)
	_, err = rbac.ClusterRoleBindings().Create(ctx,
		&rbacv1.ClusterRoleBinding{ObjectMeta: meta, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: name}}, create)
	require.NoError(t, err)
	deleteAfter(t, rbac.ClusterRoleBindings().Delete, name)

	token, err := accounts.CreateToken(ctx, name, &authenticationv1.TokenRequest{}, create)
	require.NoError(t, err)
	account := Account{Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	require.NoError(t, writeKubeconfig(account.Kubeconfig, c.Config, token.Status.Token, namespace))
	account.Config, err = clientcmd.BuildConfigFromFlags("", account.Kubeconfig)
	require.NoError(t, err)
	client, err := kubernetes.NewForConfig(account.Config)
	require.NoError(t, err)
	require.NoError(t, c.until(ctx, "the account's rights", granted(client, namespace, slices.Concat(rights.Namespace, rights.Cluster))))
	return account
}

// granted checks that the API server's authorizer, which works from a cache, knows the rules.
func granted(client kubernetes.Interface, namespace string, rules []rbacv1.PolicyRule) func(context.Context) error {
	request := &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: namespace}}
	return func(ctx context.Context) error {
		review, err := client.AuthorizationV1().SelfSubjectRulesReviews().Create(ctx, request, metav1.CreateOptions{})
		if err != nil {
			return err
		}
		for _, want := range rules {
			known := slices.ContainsFunc(review.Status.ResourceRules, func(have authorizationv1.ResourceRule) bool {
				return slices.Equal(have.Verbs, want.Verbs) && slices.Equal(have.APIGroups, want.APIGroups) &&
					slices.Equal(have.Resources, want.Resources)
			})
			if !known && len(want.Resources) > 0 {
				return errors.New("not granted yet: " + want.String())
			}
		}
		return nil
	}
}
