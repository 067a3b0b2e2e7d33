package terraform

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each line of testdata/bad.tf that is wrong ends in a comment with what the error must say.
func TestBadInputIsRefusedAtItsAttribute(t *testing.T) {
	s := newStack(t, "bad")
	run := s.start("validate", "-json")
	run.ends(1)
	var report struct {
		Diagnostics []struct {
			Severity, Detail string
			Range            struct{ Start struct{ Line int } }
		}
	}
	require.NoError(t, json.Unmarshal(run.output.Bytes(), &report))
	got := map[int]string{}
	for _, d := range report.Diagnostics {
		if d.Severity == "error" {
			got[d.Range.Start.Line] += d.Detail
		}
	}
	wanted := 0
	for i, line := range strings.Split(s.read("main.tf"), "\n") {
		if _, want, ok := strings.Cut(line, "# says: "); ok {
			assert.Contains(t, got[i+1], want, line)
			wanted++
		}
	}
	assert.Len(t, got, wanted)
}

func TestBadSettingThatWasUnknownIsRefusedBeforeTheWrite(t *testing.T) {
	s := newStack(t, "late")
	s.fails("terraform_data.setting: Creation complete", "kubeawait.io/timeout")
	assert.Nil(t, s.cluster.get(configMaps, "app"))
}

func TestEmptyConnectionReachesNoOtherCluster(t *testing.T) {
	s := newStack(t, "config")
	s.set("config_path", "").fails("config_path is empty") // KUBE_CONFIG_PATH names the sandbox
	s.set("config_path", nil)
	s.env = []string{"KUBE_CONFIG_PATH="}
	s.fails("KUBE_CONFIG_PATH is empty") // and so does KUBECONFIG
	assert.Nil(t, s.cluster.get(configMaps, "app"))
}

func TestRulesOfTheProvider(t *testing.T) {
	const configMapsRule = "- group: ''\n  kind: ConfigMap\n"
	s := newStack(t, "config")
	s.set("rules", configMapsRule+"  fail-when: self.(\n").fails("rules:3: fail-when")
	assert.Nil(t, s.cluster.get(configMaps, "app"))
	s.set("rules", configMapsRule+"  fail-when: self.data.colour == 'blue'\n").fails(`data.colour is "blue"`)
}
