//go:build operators

package operators

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/keyutil"

	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

func TestCertManager(t *testing.T) {
	withOperator(t, programs.CertManager, map[string]func(deployer){
		"a certificate is issued, and again for a new name": testIssuance,
		"a first issuance fails, and is repaired":           testFailedIssuance,
		"an update fails, and is rolled back":               testFailedReissuance,
	})
}

const (
	certificateRule = "cert-manager/Certificate"
	// keyMismatch is what cert-manager says when the issuer "broken" tries to sign.
	keyMismatch = "PrivateKey doesn't match parent's PublicKey"

	selfSignedIssuer = `{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: self-signed}, spec: {selfSigned: {}}}`
	rootCertificate  = `{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: root},
  spec: {isCA: true, commonName: root, secretName: root, issuerRef: {name: self-signed}}}`
)

// caIssuer signs with the key pair in the Secret of the same name.
func caIssuer(name string) string {
	return fmt.Sprintf(`{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: %s}, spec: {ca: {secretName: %[1]s}}}`, name)
}

func certificate(issuer, dnsName string) string {
	return fmt.Sprintf(`{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web},
  spec: {secretName: web, issuerRef: {name: %s}, dnsNames: [%s]}}`, issuer, dnsName)
}

func testIssuance(d deployer) {
	// Each of these is not ready until the one before it is.
	d.ready(certificateRule, selfSignedIssuer, rootCertificate, caIssuer("root"), certificate("root", "old.example.com"))
	requireIssued(d, "old.example.com")

	d.ready(certificateRule, certificate("root", "new.example.com"))
	requireIssued(d, "new.example.com")
}

func testFailedIssuance(d deployer) {
	addIssuers(d)
	require.Contains(d, d.fails(certificate("broken", "web.example.com")).Message, keyMismatch)

	// The response to the repair still holds the failure.
	d.ready(certificateRule, certificate("root", "web.example.com"))
	requireIssued(d, "web.example.com")
}

func testFailedReissuance(d deployer) {
	addIssuers(d)
	d.ready(certificateRule, certificate("root", "old.example.com"))
	require.Contains(d, d.fails(certificate("broken", "new.example.com")).Message, keyMismatch)

	// The Secret still suits this spec, so cert-manager issues nothing, and leaves the failure in the status.
	d.ready(certificateRule, certificate("root", "old.example.com"))
	requireIssued(d, "old.example.com")
}

// addIssuers adds the issuers "root" and "broken". The second is Ready too, but its key is not its certificate's.
func addIssuers(d deployer) {
	d.Helper()
	d.ready("cert-manager/Issuer", selfSignedIssuer, rootCertificate, caIssuer("root"))
	otherKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	require.NoError(d, err)
	_, err = cluster.Client.CoreV1().Secrets(d.namespace).Create(d.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "broken"},
		Data:       map[string][]byte{corev1.TLSCertKey: secretData(d, "root")[corev1.TLSCertKey], corev1.TLSPrivateKeyKey: otherKey},
	}, metav1.CreateOptions{})
	require.NoError(d, err)
	d.ready("cert-manager/Issuer", caIssuer("broken"))
}

// requireIssued requires that the Secret "web" holds a key, and its certificate from "root" for the name.
func requireIssued(d deployer, dnsName string) {
	d.Helper()
	web := secretData(d, "web")
	pair, err := tls.X509KeyPair(web[corev1.TLSCertKey], web[corev1.TLSPrivateKeyKey])
	require.NoError(d, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(secretData(d, "root")[corev1.TLSCertKey])
	_, err = pair.Leaf.Verify(x509.VerifyOptions{DNSName: dnsName, Roots: roots})
	require.NoError(d, err)
}

func secretData(d deployer, name string) map[string][]byte {
	d.Helper()
	secret, err := cluster.Client.CoreV1().Secrets(d.namespace).Get(d.Context(), name, metav1.GetOptions{})
	require.NoError(d, err)
	return secret.Data
}
