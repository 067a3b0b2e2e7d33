package programs

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
)

// The operators that Path and CRDs know. Each runs on the cluster in KUBECONFIG.
const (
	CertManager        = "cert-manager"
	JobSet             = "jobset"
	PrometheusOperator = "prometheus-operator" // listens on every interface, unless it is given --web.listen-address
)

var (
	//go:embed mains/cert-manager.go
	certManagerMain string
	//go:embed mains/jobset.go
	jobSetMain string
)

// operators returns their bundles. JobSet 0.13 and prometheus-operator 0.95 need a newer Go than ours.
func operators() []bundle {
	return []bundle{
		{name: "cert-manager-1.21.3-" + digest(certManagerMain), modules: []module{{
			path: "github.com/cert-manager/cert-manager", version: "v1.21.3", programs: map[string]string{CertManager: ""},
			main: certManagerMain, crds: "deploy/crds",
		}}},
		{name: "jobset-0.12.0-" + digest(jobSetMain), modules: []module{{
			path: "sigs.k8s.io/jobset", version: "v0.12.0", programs: map[string]string{JobSet: ""},
			main: jobSetMain, crds: "config/components/crd/bases",
		}}},
		{name: "prometheus-operator-0.94.2", modules: []module{{
			path: "github.com/prometheus-operator/prometheus-operator", version: "v0.94.2",
			programs:  map[string]string{PrometheusOperator: "cmd/operator"},
			variables: map[string]string{"github.com/prometheus/common/version.Version": "0.94.2"}, // the tag of its sidecar's image
			crds:      "example/prometheus-operator-crd",
		}}},
	}
}

// digest goes into a bundle's name, so that a change to our source has the program built again.
func digest(source string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(source)))
}

// CRDs returns the folder that holds the operator's CRDs. Like Path, it may have to fetch the operator first.
func CRDs(ctx context.Context, operator string) (string, error) {
	program, err := Path(ctx, operator)
	if err != nil {
		return "", err
	}
	return crdsBeside(filepath.Dir(program)), nil
}

func crdsBeside(bin string) string { return filepath.Join(bin, "..", "crds") }

// copyCRDs copies the module's CRDs into the bundle, where they outlast a cleaning of the module cache.
func (m module) copyCRDs(ctx context.Context, scratch, bin string) error {
	var download struct{ Dir string }
	if err := goJSON(ctx, scratch, &download, "mod", "download", "-json", m.path+"@"+m.version); err != nil {
		return err
	}
	return os.CopyFS(crdsBeside(bin), os.DirFS(filepath.Join(download.Dir, m.crds)))
}
