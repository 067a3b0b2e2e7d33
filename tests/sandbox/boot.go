package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

const loopback = "127.0.0.1"

type ports struct{ etcd, etcdPeer, api, kubelet int }

func address(port int) string { return fmt.Sprintf("%s:%d", loopback, port) }

// boot brings the cluster up. The programs run in c.dir, so their flags name files relative to it.
func (c *Cluster) boot(ctx context.Context) error {
	for _, step := range []func(context.Context) error{
		c.choosePorts, c.createCredentials, c.startAPIServer, c.startKwok, c.startControllers, c.startNodes,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) choosePorts(ctx context.Context) error {
	for _, port := range []*int{&c.ports.etcd, &c.ports.etcdPeer, &c.ports.api, &c.ports.kubelet} {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address(0))
		if err != nil {
			return err
		}
		defer listener.Close() // only once all are chosen, so that they differ
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	return nil
}

// createCredentials makes one key pair, for TLS and for service account tokens, and an administrator.
func (c *Cluster) createCredentials(context.Context) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	if err != nil {
		return err
	}
	token := rand.Text()
	c.Config = &rest.Config{
		Host:            "https://" + address(c.ports.api),
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAData: certificate},
	}
	unlimited := rest.CopyConfig(c.Config)
	unlimited.QPS = -1
	c.Client, err = kubernetes.NewForConfig(unlimited)
	if err != nil {
		return err
	}
	c.Dynamic, err = dynamic.NewForConfig(unlimited)
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(c.file("tls.crt"), certificate, 0o600),
		os.WriteFile(c.file("tls.key"), key, 0o600),
		os.WriteFile(c.file("tokens.csv"), []byte(token+",admin,admin,system:masters\n"), 0o600),
		writeKubeconfig(c.Kubeconfig, c.Config, token, ""),
	)
}

func writeKubeconfig(path string, server *rest.Config, token, namespace string) error {
	const name = "sandbox"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: name,
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: namespace}},
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: server.Host, CertificateAuthorityData: server.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
	}, path)
}

func (c *Cluster) startAPIServer(ctx context.Context) error {
	etcd, peer := "http://"+address(c.ports.etcd), "http://"+address(c.ports.etcdPeer)
	err := c.spawn(ctx, programs.Etcd, "--data-dir=etcd", "--unsafe-no-fsync", "--log-level=error",
		"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	if err != nil {
		return err
	}
	if err := c.until(ctx, "etcd to listen", listening(c.ports.etcd)); err != nil {
		return err
	}
	err = c.spawn(ctx, programs.APIServer, "--etcd-servers="+etcd,
		"--bind-address="+loopback, "--advertise-address="+loopback, fmt.Sprint("--secure-port=", c.ports.api),
		"--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--allow-privileged",
		"--service-account-issuer=https://localhost",
		"--service-account-key-file=tls.key", "--service-account-signing-key-file=tls.key",
		"--service-cluster-ip-range=127.96.0.0/16",
		"--endpoint-reconciler-type=none", // it refuses a loopback address
		"--kubelet-preferred-address-types=InternalIP",
		"--disable-admission-plugins=TaintNodesByCondition", // a new node is usable at once
	)
	if err != nil {
		return err
	}
	return c.until(ctx, "the API server to be ready", func(ctx context.Context) error {
		return c.Client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
}

func (c *Cluster) startControllers(ctx context.Context) error {
	shared := []string{"--kubeconfig=" + c.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=1000", "--kube-api-burst=2000"}
	if err := c.spawn(ctx, programs.Scheduler, shared...); err != nil {
		return err
	}
	return c.spawn(ctx, programs.ControllerManager, append(shared,
		"--root-ca-file=tls.crt", "--service-account-private-key-file=tls.key",
		"--flex-volume-plugin-dir="+c.file("volume-plugins"), // it creates this folder, by default in /usr
		"--node-monitor-grace-period=24h",                    // so that nodes stay ready through a pause
	)...)
}

func listening(port int) func(context.Context) error {
	return func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address(port))
		if err != nil {
			return err
		}
		return conn.Close()
	}
}
