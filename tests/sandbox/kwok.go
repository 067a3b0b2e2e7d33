package sandbox

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"text/template"
	"time"

	"github.com/kubeawait/kubeawait/tests/sandbox/programs"
)

//go:embed kwok
var kwokFiles embed.FS

// specialImages matches the images that are not simply healthy.
const specialImages = "image-not-found|crash-loop|job-fails|never-ready|slow"

// A stage is one step in the life of a pod. kwok/next-stage.jq chooses among them.
type stage struct {
	Name      string
	After     time.Duration
	State     string // what kwok/status.tmpl turns the container into; none removes the pod
	Event     *event
	CrashLogs bool
}

// An event's Message is a template expression over the variables of kwok/prelude.tmpl.
type event struct{ Type, Reason, Message string }

const moment = 100 * time.Millisecond

var pullFailed = &event{"Warning", "Failed", `printf "Failed to pull image %s: %s" $image $notFound`}

var stages = []stage{
	{Name: "create", State: "creating"},
	{Name: "start-ready", After: moment, State: "ready"},
	{Name: "complete", After: 5 * moment, State: "completed"},

	{Name: "start", After: moment, State: "running"},
	{Name: "warm-up", After: 3 * time.Second, State: "ready"},
	{Name: "fail-probe", After: moment, State: "running",
		Event: &event{"Warning", "Unhealthy", `"Readiness probe failed: HTTP probe failed with statuscode: 503"`}},

	{Name: "fail-pull", After: moment, State: "ErrImagePull", Event: pullFailed},
	{Name: "back-off-pull", After: time.Second, State: "ImagePullBackOff",
		Event: &event{"Normal", "BackOff", `printf "Back-off pulling image %s" $image`}},
	{Name: "retry-pull", After: 10 * time.Second, State: "ErrImagePull", Event: pullFailed},

	{Name: "create-crasher", State: "creating", CrashLogs: true},
	{Name: "crash", After: 2 * moment, State: "crashed"},
	{Name: "back-off", After: 2 * moment, State: "CrashLoopBackOff",
		Event: &event{"Warning", "BackOff", `printf "Back-off restarting failed container %s in pod %s" $container.name $pod`}},
	{Name: "restart-soon", After: time.Second, State: "restarted"},
	{Name: "restart-later", After: 10 * time.Second, State: "restarted"},

	{Name: "stop", After: moment, State: "stopped"},
	{Name: "remove"},
}

func (c *Cluster) startKwok(ctx context.Context) error {
	config, err := kwokConfig()
	if err != nil {
		return err
	}
	err = errors.Join(
		os.WriteFile(c.file("kwok.yaml"), config, 0o600),
		os.WriteFile(c.file("healthy.log"), containerLog("starting", "listening on :8080"), 0o600),
		os.WriteFile(c.file("crash.log"), containerLog("starting", CrashLog), 0o600),
		c.installLogsCRD(ctx),
	)
	if err != nil {
		return err
	}
	return c.spawn(ctx, programs.Kwok, "--kubeconfig="+c.Kubeconfig, "--config=kwok.yaml", "--enable-crds=Logs",
		"--manage-all-nodes", "--node-lease-duration-seconds=0", "--cidr=198.18.0.0/16",
		"--node-ip="+loopback, fmt.Sprint("--node-port=", c.ports.kubelet), "--server-address="+address(c.ports.kubelet),
		"--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key")
}

// kwokConfig renders the stages. Each holds templates of its own, which kwok renders for a pod.
func kwokConfig() ([]byte, error) {
	config, err := template.New("config.yaml.tmpl").Funcs(template.FuncMap{
		"nextStage": func() (string, error) {
			program, err := kwokFiles.ReadFile("kwok/next-stage.jq")
			return fmt.Sprintf("%q as $special |\n%s", specialImages, program), err
		},
		"podTemplate": func(name, variables string) (string, error) {
			prelude, err1 := kwokFiles.ReadFile("kwok/prelude.tmpl")
			body, err2 := kwokFiles.ReadFile("kwok/" + name + ".tmpl")
			return fmt.Sprintf("{{ $special := %q }}%s%s%s", specialImages, prelude, variables, body), errors.Join(err1, err2)
		},
	}).ParseFS(kwokFiles, "kwok/config.yaml.tmpl")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = config.Execute(&out, stages)
	return out.Bytes(), err
}

// installLogsCRD installs the CRD with which a stage gives one pod a log of its own.
func (c *Cluster) installLogsCRD(ctx context.Context) error {
	text, err := kwokFiles.ReadFile("kwok/logs-crd.yaml")
	if err != nil {
		return err
	}
	api := c.Client.Discovery().RESTClient()
	create := api.Post().AbsPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions").SetHeader("Content-Type", "application/yaml")
	if err := create.Body(text).Do(ctx).Error(); err != nil {
		return err
	}
	return c.until(ctx, "kwok's Logs to be served", func(ctx context.Context) error {
		const group = "/apis/kwok.x-k8s.io/v1alpha1" // kwok needs both discovery and the list
		return errors.Join(api.Get().AbsPath(group).Do(ctx).Error(), api.Get().AbsPath(group, "logs").Do(ctx).Error())
	})
}

// containerLog returns lines as a container runtime stores them.
func containerLog(lines ...string) []byte {
	var log []byte
	for _, line := range lines {
		log = fmt.Appendf(log, "%s stdout F %s\n", time.Now().UTC().Format(time.RFC3339Nano), line)
	}
	return log
}
