package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/internal/fakehttp"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: site\n"

// TestMain leaves no way to a cluster but those that a test sets up.
func TestMain(m *testing.M) {
	for key, value := range map[string]string{"KUBECONFIG": os.DevNull, "KUBERNETES_SERVICE_HOST": "", "KUBERNETES_SERVICE_PORT": "", "KUBERNETES_MASTER": ""} {
		if err := os.Setenv(key, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

type outcome struct {
	status         int
	stdout, stderr string
}

func runWith(ctx context.Context, stdin io.Reader, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := Run(ctx, args, Host{Stdin: stdin, Stdout: &stdout, Stderr: &stderr, Clock: clockwork.NewFakeClock(), Version: "1.2.3"})
	return outcome{status, stdout.String(), stderr.String()}
}

func run(t *testing.T, stdin, line string) outcome {
	t.Helper()
	return runWith(t.Context(), strings.NewReader(stdin), strings.Fields(line)...)
}

// oneLine requires an exit status and a single line on standard error.
func (o outcome) oneLine(t *testing.T, status int, says string) {
	t.Helper()
	assert.Equal(t, status, o.status, o.stderr)
	assert.Contains(t, o.stderr, says)
	assert.Equal(t, 1, strings.Count(o.stderr, "\n"), o.stderr)
	assert.Empty(t, o.stdout)
}

func TestBadUsage(t *testing.T) {
	for line, says := range map[string]string{
		"aply":                                  "Did you mean this? apply",
		"apply":                                 "say what to apply",
		"apply app.yaml":                        "write -f app.yaml",
		"apply -f - --nope":                     "unknown flag: --nope (see kubeawait apply --help)",
		"apply -f - --timeout 5min":             "such as 90s",
		"apply -f - --timeout -1s":              "such as 90s",
		"apply -f - -o yaml":                    "text or json",
		"apply -f - --prune":                    "--prune needs --release",
		"apply -f - --release=":                 "--release is empty",
		"apply -f - --release-version 1":        "needs --release",
		"apply -f - --dry-run=client":           "always asks the server",
		"apply -f - --set rolout=80%":           "rollout",
		"apply -f - --set rollout":              "needs a value",
		"apply -f - --set rollout=most":         "80%",
		"diff":                                  "say what to diff",
		"diff app.yaml":                         "write -f app.yaml",
		"diff -f - --prune":                     "--prune needs --release",
		"list shop":                             "unknown command",
		"list -o yaml":                          "text or json",
		"wait":                                  "say what to wait for",
		"wait web":                              "not KIND/NAME",
		"wait app.yaml":                         "write -f app.yaml",
		"wait deploy svc/web":                   "not KIND/NAME",
		"wait -f a.yaml b.yaml":                 "each file needs its own -f",
		"wait -l app=web":                       "need a kind",
		"wait pods -l app=(":                    "-l app=(",
		"wait pod/web -A":                       "needs -l or --all",
		"wait pod/web --for=ready":              "condition=",
		"wait pod/web --for=":                   "--for",
		"wait pod/a --for=delete --for=create":  "no other --for",
		"wait --helm-release=":                  "--helm-release is empty",
		"wait --helm-release a --release b":     "goes with no",
		"wait --release a deploy/web":           "goes with no",
		"status --helm-release a -f -":          "goes with no",
		"status":                                "say what to look at",
		"status --local deploy/web":             "--local judges",
		"status --release r deploy/web":         "goes alone",
		"status --release r --release-version=": "--release-version is empty",
		"delete --release r --filename=":        "-f is empty",
		"delete":                                "say what to delete",
		"delete --release r -f -":               "one of",
	} {
		t.Run(line, func(t *testing.T) { run(t, configMap, "kubeawait "+line).oneLine(t, exitUsage, says) })
	}
}

func TestBadInputIsToldBeforeAnyRequest(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("request for %s", r.URL) }))
	defer server.Close()
	for input, says := range map[string]string{
		"# nothing was rendered\n":                                          "no objects in standard input",
		configMap + "\tlabels: {}\n":                                        "<stdin>:5: a tab",
		configMap + "---\n" + configMap + "data: {a: b}\n":                  "<stdin>:6: ConfigMap site is also at <stdin>:1",
		configMap + "  annotations: {kubeawait.io/timeout: five minutes}\n": "<stdin>:1: ConfigMap site is invalid: ",
	} {
		for _, verb := range []string{"apply --release r --prune", "diff", "status --release r", "wait", "delete"} {
			run(t, input, "kubeawait "+verb+" -f - --server "+server.URL).oneLine(t, exitUsage, says)
		}
	}
	for _, verb := range []string{"status", "wait", "delete"} {
		generated := strings.Replace(configMap, "name:", "generateName:", 1)
		run(t, generated, "kubeawait "+verb+" -f - --server "+server.URL).oneLine(t, exitUsage, "<stdin>:1: the ConfigMap has only a generateName")
	}
	for _, values := range []string{"{password: 12345678}", "{password:12345678}"} {
		input := configMap + "---\n{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: " + values + "}\n"
		out := run(t, input, "kubeawait apply -f - --server "+server.URL)
		out.oneLine(t, exitUsage, "<stdin>:6: Secret default/db is invalid")
		assert.NotContains(t, out.stderr, "12345678")
	}
	run(t, "", "kubeawait apply -f absent.yaml --server "+server.URL).oneLine(t, exitUsage, "absent.yaml: no such file")
}

func TestPruneRefusesAnEmptyInputBesideAFullOne(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("blank", 0o700))
	require.NoError(t, os.WriteFile("blank/a.yaml", []byte("# nothing\n"), 0o600))
	require.NoError(t, os.WriteFile("blank.yaml", []byte(configMap), 0o600))
	const apply = "kubeawait apply --release r --prune "
	run(t, "", apply+"-f . -f -").oneLine(t, exitUsage, "no objects in standard input; with --prune")
	run(t, configMap, apply+"-f - -f blank/a.yaml").oneLine(t, exitUsage, "no objects in blank/a.yaml")
	run(t, "", apply+"-f blank.yaml -f blank").oneLine(t, exitUsage, "no objects in blank;")
	run(t, configMap, apply+"-f - -f ./ -f ./blank/../blank.yaml").oneLine(t, exitUnreachable, "no kubeconfig")
	unpruned := run(t, "", "kubeawait apply -f blank.yaml -f blank")
	assert.Equal(t, exitUnreachable, unpruned.status)
	assert.Contains(t, unpruned.stderr, "warning: no objects in "+filepath.Join("blank", "a.yaml"))
}

func TestWithoutAUsableKubeconfig(t *testing.T) {
	run(t, configMap, "kubeawait apply -f -").oneLine(t, exitUnreachable, "no kubeconfig")
	run(t, configMap, "kubeawait apply -f - --context nope").oneLine(t, exitUsage, "nope")

	path := filepath.Join(t.TempDir(), "config")
	run(t, configMap, "kubeawait apply -f - --kubeconfig "+path).oneLine(t, exitUsage, path)
	t.Setenv("KUBECONFIG", path)
	run(t, configMap, "kubeawait apply -f -").oneLine(t, exitUnreachable, path)
	require.NoError(t, os.WriteFile(path, []byte("clusters: [\n"), 0o600))
	run(t, configMap, "kubeawait apply -f -").oneLine(t, exitUsage, path)
}

func TestRefusedConnection(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	for _, line := range []string{"apply -f -", "apply -f - --release r", "status -f -", "delete -f -", "wait -f -", "wait deploy/web", "diff -f -"} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			two := configMap + "---\n" + strings.Replace(configMap, "site", "other", 1)
			run(t, two, "kubeawait "+line+" -q --timeout 1s --server "+server.URL).oneLine(t, exitUnreachable, "connection refused")
		})
	}
}

func TestListDoesNotTakeAnUnreachableClusterForAnEmptyOne(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	run(t, "", "kubeawait list --timeout 1s --server "+server.URL).oneLine(t, exitUnreachable, "connection refused")
}

func TestFlagsThatGoAloneAndNamelessHooksPassTheChecks(t *testing.T) {
	const hook = "---\n{apiVersion: batch/v1, kind: Job, metadata: {generateName: a-, annotations: {helm.sh/hook: pre-install}}}\n"
	for _, verb := range []string{"apply --take-ownership --create-namespace --no-hooks --no-check", "diff --take-ownership", "delete --no-hooks", "status", "wait"} {
		run(t, configMap+hook, "kubeawait "+verb+" -f -").oneLine(t, exitUnreachable, "no kubeconfig")
	}
}

func TestRequestTimeoutSparesWatches(t *testing.T) {
	deadlines := map[string]bool{}
	transport := requestTimeout{fakehttp.Transport(func(r *http.Request) (*http.Response, error) {
		_, deadlines[r.URL.RawQuery] = r.Context().Deadline()
		return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
	}), time.Hour}
	for _, query := range []string{"limit=1", "watch=true"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://127.0.0.1/api?"+query, nil)
		require.NoError(t, err)
		response, err := transport.RoundTrip(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
	}
	assert.Equal(t, map[string]bool{"limit=1": true, "watch=true": false}, deadlines)
}

func TestAnEndlessPipeYieldsToCtrlCAndTheDeadline(t *testing.T) {
	pipe, writer := io.Pipe()
	defer writer.Close()
	runWith(t.Context(), pipe, "kubeawait", "apply", "-f", "-", "--timeout", "1ms").oneLine(t, exitTimeout, "reading standard input")
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	runWith(ctx, pipe, "kubeawait", "apply", "-f", "-").oneLine(t, exitInterrupted, "interrupted")
}

func widget(status string) string {
	return "---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: same, generation: 2}\nstatus: " + status + "\n"
}

func TestStatusLocal(t *testing.T) {
	ready := widget(`{conditions: [{type: Ready, status: "True"}]}`)
	saved := widget(`{conditions: [{type: Stalled, status: "True"}]}`) + ready + widget("{observedGeneration: 1}") + widget("null")
	out := run(t, saved, "kubeawait status --local -f - -o json")
	assert.Equal(t, exitFailed, out.status)
	var verdicts []string
	for line := range strings.Lines(out.stdout) {
		var result struct {
			Name, State string
			Confirmed   bool
		}
		require.NoError(t, json.Unmarshal([]byte(line), &result))
		verdicts = append(verdicts, fmt.Sprint(result))
	}
	assert.Equal(t, []string{"{same Failed false}", "{same Ready true}", "{same Unobserved false}", "{same Ready false}"}, verdicts)

	out = run(t, ready, "kubeawait status --local -f -")
	assert.Zero(t, out.status)
	assert.Regexp(t, `^Widget same  Ready  .*\n1 ready\n$`, out.stdout)
	assert.Equal(t, exitFailed, run(t, ready, "kubeawait status --local -f - --set wait-for=condition=Synced").status)
}

func TestRulesFiles(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("request for %s", r.URL) }))
	defer server.Close()
	t.Chdir(t.TempDir())
	const widgets = "- group: example.com\n  kind: Widget\n"
	require.NoError(t, os.WriteFile("big.yaml", []byte(widgets+"  ready-when: status.size > 5\n"), 0o600))
	require.NoError(t, os.WriteFile("small.yaml", []byte(widgets+"  ready-when: status.size < 5\n"), 0o600))
	require.NoError(t, os.WriteFile("bad.yaml", []byte(widgets+"  \"\\e[2J\": a\n"), 0o600))

	assert.Equal(t, exitFailed, run(t, widget("{size: 3}"), "kubeawait status --local -f - --rules big.yaml").status)
	out := run(t, widget("{size: 3}"), "kubeawait status --local -f - -o json --rules big.yaml --rules small.yaml")
	assert.Zero(t, out.status)
	assert.Contains(t, out.stdout, `"rule":"small.yaml/Widget"`)
	for file, says := range map[string]string{"bad.yaml": `bad.yaml:3: unknown key "\x1b[2J"`, "absent.yaml": "absent.yaml", "": "--rules is empty"} {
		run(t, configMap, "kubeawait apply -f - --server "+server.URL+" --rules="+file).oneLine(t, exitUsage, says)
	}
}

func TestAsKubectlPlugin(t *testing.T) {
	help := run(t, "", "/bin/kubectl-await apply --help").stdout
	assert.Contains(t, help, "kubectl await apply -f FILE")
	assert.NotContains(t, help, "kubeawait apply")
	run(t, "", "kubectl-await -n shop deploy/web --for=ready").oneLine(t, exitUsage, "(see kubectl await wait --help)")
	assert.Zero(t, run(t, configMap, "kubectl-await.exe -n shop status --local -f -").status)
	assert.Contains(t, run(t, "", "kubectl-await --version").stdout, "1.2.3")
	assert.Contains(t, run(t, "", "kubectl_complete-await sta").stdout, "status\t")
}

func TestHelpAndCompletion(t *testing.T) {
	for line, says := range map[string]string{
		"--version":                      "kubeawait version 1.2.3\n",
		"":                               "Examples:",
		"help settings":                  "stable-for",
		"completion bash":                "__start_kubeawait",
		"__complete apply --set t":       "timeout=",
		"__complete wait --for c":        "condition=",
		"__complete wait dep":            "deployment/",
		"__complete status --local -o j": "json",
	} {
		out := run(t, "", "kubeawait "+line)
		assert.Zero(t, out.status, line)
		assert.Contains(t, out.stdout, says, line)
	}
}

func TestACostlyExpressionNeverLetsAnObjectPass(t *testing.T) {
	const costly = "status.text.matches('a{1000}b')"
	saved := widget(`{text: ` + strings.Repeat("a", 20_000) + `, conditions: [{type: Ready, status: "True"}]}`)
	t.Chdir(t.TempDir())
	flags := []string{"--set ready-when=!" + costly, "--set fail-when=" + costly, "--set ready-when=true --set fail-when=" + costly}
	for _, key := range []string{"when", "fail-when", "stuck-when", "current-when", "outdated-when"} {
		rule := fmt.Sprintf("- {group: example.com, kind: Widget, ready-when: has(status.text), %s: %q}", key, costly)
		require.NoError(t, os.WriteFile(key, []byte(rule), 0o600))
		flags = append(flags, "--rules "+key)
	}
	for _, flag := range flags {
		out := run(t, saved, "kubeawait status --local -f - "+flag)
		assert.Equal(t, exitFailed, out.status, flag)
		assert.Contains(t, out.stdout, "too costly", flag)
	}
}
