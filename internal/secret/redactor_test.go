package secret_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/secret/secrettest"
	"github.com/kubeawait/kubeawait/internal/text"
)

func parse(t *testing.T, fields string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: v1, "+fields+"}"), &object.Object))
	return object
}

func holding(value string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "Secret", "data": map[string]any{"key": base64.StdEncoding.EncodeToString([]byte(value))},
	}}
}

func TestEveryEncodingIsHidden(t *testing.T) {
	for _, sample := range secrettest.Samples(1, 1400) {
		for _, redactor := range []secret.Redactor{secret.In(holding(sample.Value + "\n")), secret.Named(sample.Value)} {
			line := redactor.Line("before " + sample.Printed + " after")
			sample.HiddenIn(t, line)
			require.Regexp(t, "^before .* after$", line)
			require.Equal(t, line, redactor.Line(line), "a second pass changes nothing")
		}
	}
}

func TestWhatCountsAsAValue(t *testing.T) {
	for name, fields := range map[string]string{
		"stringData":             `stringData: {a: hunter22}`,
		"data":                   `data: {a: aHVudGVyMjIK}`,
		"data that is no base64": `data: {a: hunter22}`,
		"a number":               `stringData: {a: 22222222}`,
		"a key":                  `stringData: {password=hunter22}`,
		"a list":                 `stringData: [{name: a, value: hunter22}]`,
		"a misspelt field":       `stringdata: {a: hunter22}`,
		"under type":             `type: {password: hunter22}`,
		"joined to type":         `type: Opaque hunter22`,
		"under metadata":         `metadata: {stringData: {a: hunter22}}`,
		"under labels":           `metadata: {labels: {stringData: {a: hunter22}}}`,
		"under finalizers":       `metadata: {finalizers: {password: hunter22}}`,
		"a label's key":          `metadata: {labels: {password=hunter22: x}}`,
		"kubectl's copy":         `metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data": {"a": "aHVudGVyMjI="}, "type": "Opaque"}'}}`,
		"in a connection string": `stringData: {url: "postgres://app:hunter%32%32@db/app"}`,
		"in a JDBC URL":          `stringData: {url: "jdbc:mysql://db/app?user=app&password=hunter22"}`,
		"in a file":              `stringData: {app.yaml: "db:\n  password: 'hunter22' # rotate\n"}`,
		"in JSON":                `stringData: {.dockerconfigjson: '{"auths":{"r":{"username":"ci","password":"hunter22"}}}'}`,
	} {
		t.Run(name, func(t *testing.T) {
			line := secret.In(parse(t, "kind: Secret, "+fields)).Line("Opaque: got hunter22 or 22222222")
			assert.Contains(t, []string{"Opaque: got [redacted] or 22222222", "Opaque: got hunter22 or [redacted]"}, line)
			assert.Equal(t, name == "a number", strings.Contains(line, "hunter22"))
		})
	}
	assert.Equal(t, "hunter22", secret.In(parse(t, `kind: ConfigMap, data: {a: hunter22}`)).Line("hunter22"))
}

func TestShortValuesAndNamesLeaveMessagesReadable(t *testing.T) {
	values := parse(t, `kind: Secret, metadata: {name: db, namespace: production},
		stringData: {a: "1", b: app, c: "true", d: "4711", e: postgres, f: production, g: db}`)
	const message = `1 of 3 "app" pods of postgres-0 in production, "db": true; 47110 and pin=4711 or NDcxMQ==`
	all := secret.In(values, parse(t, `kind: StatefulSet, metadata: {name: postgres}`))
	assert.Equal(t, `1 of 3 "app" pods of postgres-0 in production, "db": true; 47110 and pin=[redacted] or [redacted]`, all.Line(message))
	assert.Equal(t, `1 of 3 [redacted] pods of [redacted]-0 in production, "db": true; 47110 and pin=[redacted] or [redacted]`, secret.Of(values).Line(message))
	assert.Equal(t, "[redacted]les", secret.Named("app", " ").Line("apples"))
}

func TestAConfigurationFileLeavesMessagesReadable(t *testing.T) {
	redactor := secret.In(
		parse(t, `kind: Secret, stringData: {user: postgres, sslmode: require, app.yaml: "server:\n  port: 80\n", .env: "A=b\nPASS=Xk9&2mQ7;zLp\n"}`),
		parse(t, `kind: Pod, spec: {containers: [{name: postgres}]}`))
	assert.Equal(t, `from server: container "postgres" required [redacted]`, redactor.Line(`from server: container "postgres" required Xk9&2mQ7;zLp`))
	assert.Equal(t, "[redacted]", secret.Named("require").Line("require"))
}

func TestPartsOfValues(t *testing.T) {
	long := strings.Repeat("0123456789abcdefghij", 10)
	redactor := secret.Named("hunter2", "hunter22", "r2-d2-c3po", "FIRSTLINE\nSECONDLINE\n}", long)
	for given, want := range map[string]string{
		"hunter2 hunter22 hunter2-d2-c3po":     "[redacted] [redacted] [redacted]",
		"key: SECONDLINE }":                    "key: [redacted] }",
		"hunter\x1b[1m2!":                      "[redacted]!",
		"cut short: " + long[:64] + "...":      "cut short: [redacted]...",
		strings.Repeat(long, 10) + ": too big": "[redacted]: too big",
	} {
		assert.Equal(t, want, redactor.Line(given))
	}
	assert.NotContains(t, redactor.Line(strings.Repeat("x", text.MaxLine-4)+"hunter2"), "hunt")
	assert.NotContains(t, redactor.Line(strings.Repeat("hunter2", 1<<20)), "h", "only the start of a huge text is searched")
}

func TestPasswordsInURLs(t *testing.T) {
	for given, want := range map[string]string{
		"postgres://app:pw@db:5432/app":            "postgres://app:[redacted]@db:5432/app",
		"redis://:123456@cache":                    "redis://:[redacted]@cache",
		`parse "amqp://me@corp:p/a#s@s@mq": bad`:   `parse "amqp://me@corp:[redacted]@mq": bad`,
		`{"url":"mysql:\/\/app:pw@db","to":"a@b"}`: `{"url":"mysql:\/\/app:[redacted]@db","to":"a@b"}`,
		"next=https%3A%2F%2Fme%3Apw%40host":        "next=https%3A%2F%2Fme%3A[redacted]%40host",
		"app:pw@tcp(db:3306)/app":                  "app:[redacted]@tcp(db:3306)/app",
		"jdbc:pg://db/app?password=pw&ssl=true":    "jdbc:pg://db/app?password=[redacted]&ssl=true",
		"https://ghp_0123456789abcdefghij@git/r":   "https://[redacted]@git/r",
		"https://registry:5000/app@sha256:0123":    "",
		"docker://nginx:latest@sha256:0123":        "",
		"http://db:8080/mail?to=a@b&page=2":        "",
		"ssh://git@host:22/repo http://[::1]:80/@": "",
		`{"url":"http://db:5432","mail":"a@b"}`:    "",
	} {
		if want == "" {
			want = given
		}
		assert.Equal(t, want, secret.Redactor{}.Line(given))
	}
}

func TestVariablesOfAPod(t *testing.T) {
	pod := &corev1.PodSpec{Containers: []corev1.Container{{Env: []corev1.EnvVar{
		{Name: "PGPASSWORD", Value: "hunter22"}, {Name: "PRIVATE_KEY", Value: "/etc/tls/key"}, {Name: "HOST", Value: "database"},
		{Name: "URL", Value: "amqp://app:swordfish@mq"}, {Name: "API_KEY", Value: "/K7mdEng/bPxRfi+Y"},
	}}}}
	assert.Equal(t, "[redacted] /etc/tls/key database [redacted] [redacted]",
		secret.OfPod(pod, nil).Line("hunter22 /etc/tls/key database swordfish /K7mdEng/bPxRfi+Y"))
}

func TestPublicPartOfAnObject(t *testing.T) {
	live := parse(t, `kind: Pod, spec: {a: b}, status: {phase: Running},
		metadata: {name: a, namespace: b, uid: c, generation: 1, labels: {d: e}, annotations: {f: g}, resourceVersion: "2"}`)
	want := parse(t, `kind: Pod, status: {phase: Running}, metadata: {name: a, namespace: b, uid: c, generation: 1, labels: {d: e}}`)
	assert.Equal(t, want.Object, secret.Public(live.Object))
}

func FuzzLine(f *testing.F) {
	f.Add("hunter2", `a "hunter2" \u00e9 %41+ ://a:b@`)
	f.Fuzz(func(t *testing.T, value, around string) {
		value = "Zq81-" + value + "-Zq81"
		require.NotContains(t, secret.Named(value).Line(around+value+around), value)
	})
}

func BenchmarkLine(b *testing.B) {
	var secrets []*unstructured.Unstructured
	for _, sample := range secrettest.Samples(1, 10_000) {
		secrets = append(secrets, holding(sample.Value))
	}
	redactor := secret.In(secrets...)
	redactor.Line("the first use prepares it")
	for name, line := range map[string]string{
		"progress": "2 of 3 updated pods available",
		"escapes":  strings.Repeat(`\\\\%2525+QUJD`, 2500),
		"urls":     strings.Repeat("://a:b;token=1", 2500),
	} {
		b.Run(fmt.Sprintf("%s/%d", name, len(line)), func(b *testing.B) {
			for b.Loop() {
				redactor.Line(line)
			}
		})
	}
}
