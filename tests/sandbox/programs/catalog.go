package programs

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
)

// The programs that Path knows.
const (
	Etcd              = "etcd"
	APIServer         = "kube-apiserver"
	ControllerManager = "kube-controller-manager"
	Scheduler         = "kube-scheduler"
	Kwok              = "kwok"
	Kubectl           = "kubectl"
	Pulumi            = "pulumi" // comes with PulumiYAML beside it
	PulumiYAML        = "pulumi-language-yaml"
	Helm              = "helm"
	Tofu              = "tofu"
	Terraform         = "terraform" // its licence is not open source, so only `make test-terraform` fetches it
)

// VersionEnv names the environment variable that chooses the Kubernetes version, such as 1.30.3.
const VersionEnv = "KUBEAWAIT_KUBERNETES"

const (
	newestOnConda = "1.34.3"
	newestFromGo  = "1.37.2"
)

// A bundle is a set of programs that are fetched together, into one folder.
type bundle struct {
	name      string   // the folder's name, which changes with every pinned version
	conda     string   // the conda-forge package, if it has this version
	modules   []module // how to build it with Go alone
	condaOnly []string // the programs of a bundle that has no modules
}

// A module is a Go module that holds programs.
type module struct {
	path, version string
	programs      map[string]string // program -> its main package, relative to path
	variables     map[string]string // set by the linker
	tags          string            // build tags
	main          string            // the source of a main package of ours, to build in place of the module's
	crds          string            // the folder of an operator's CRDs, relative to path

	// A module's replace directives apply only to its own builds. With replaces set they are repeated
	// for ours, and those that name a folder take that module at the version siblings.
	replaces bool
	siblings string
}

// KubernetesVersion returns the version of the control plane and of kubectl: the value of
// VersionEnv, or else the newest one that this machine's source of programs has.
func KubernetesVersion() string {
	if version := os.Getenv(VersionEnv); version != "" {
		return version
	}
	if haveConda() {
		return newestOnConda
	}
	return newestFromGo
}

// haveConda is false off Linux, where conda-forge has no control plane.
func haveConda() bool {
	_, err := exec.LookPath("micromamba")
	return err == nil && runtime.GOOS == "linux"
}

var versionPattern = regexp.MustCompile(`^1\.(\d\d)\.(\d+)$`)

func catalog() ([]bundle, error) {
	version := KubernetesVersion()
	parts := versionPattern.FindStringSubmatch(version)
	if parts == nil {
		return nil, fmt.Errorf("%s is %q: want a full version, such as %s", VersionEnv, version, newestOnConda)
	}
	kubernetes := func(name string, programs ...string) bundle {
		m := module{
			path: "k8s.io/kubernetes", version: "v" + version, programs: map[string]string{},
			replaces: true, siblings: "v0." + parts[1] + "." + parts[2],
			variables: map[string]string{
				"k8s.io/component-base/version.gitVersion": "v" + version,
				"k8s.io/component-base/version.gitMajor":   "1",
				"k8s.io/component-base/version.gitMinor":   parts[1],
			},
		}
		for _, program := range programs {
			m.programs[program] = "cmd/" + program
		}
		b := bundle{name: name + "-" + version, modules: []module{m}}
		if parts[1] <= versionPattern.FindStringSubmatch(newestOnConda)[1] {
			b.conda = name + "=" + version
		}
		return b
	}

	return append([]bundle{
		kubernetes("kubernetes-server", APIServer, ControllerManager, Scheduler),
		kubernetes("kubernetes-client", Kubectl),
		{name: "etcd-3.6.17", modules: []module{{
			path: "go.etcd.io/etcd/server/v3", version: "v3.6.17", programs: map[string]string{Etcd: "."},
		}}},
		{name: "kwok-0.8.0", modules: []module{{
			path: "sigs.k8s.io/kwok", version: "v0.8.0", programs: map[string]string{Kwok: "cmd/kwok"},
		}}},
		// Pulumi warns about a language host that does not sit beside it.
		{name: "pulumi-3.277.0-yaml-1.36.0", modules: []module{{
			path: "github.com/pulumi/pulumi/pkg/v3", version: "v3.277.0", programs: map[string]string{Pulumi: "cmd/pulumi"},
			variables: map[string]string{"github.com/pulumi/pulumi/sdk/v3/go/common/version.Version": "v3.277.0"},
			tags:      "disable_grpc_modules", // leaves out xDS, which only a backend on Google Cloud Storage could use
		}, {
			path: "github.com/pulumi/pulumi-yaml", version: "v1.36.0", programs: map[string]string{PulumiYAML: "cmd/pulumi-language-yaml"},
			variables: map[string]string{"github.com/pulumi/pulumi-yaml/pkg/version.Version": "v1.36.0"},
		}}},
		{name: "helm-4.2.0", conda: "kubernetes-helm=4.2.0", modules: []module{{
			path: "helm.sh/helm/v4", version: "v4.2.0", programs: map[string]string{Helm: "cmd/helm"},
			variables: map[string]string{"helm.sh/helm/v4/internal/version.version": "v4.2.0"},
		}}},
		{name: "opentofu-1.11.5", conda: "opentofu=1.11.5", modules: []module{{
			path: "github.com/opentofu/opentofu", version: "v1.11.5", programs: map[string]string{Tofu: "cmd/tofu"},
			variables: map[string]string{"github.com/opentofu/opentofu/version.dev": "no"},
			replaces:  true,
		}}},
		{name: "terraform-1.15.5", conda: "terraform=1.15.5", condaOnly: []string{Terraform}},
	}, operators()...), nil
}
