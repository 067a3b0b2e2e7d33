package conventions

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func TestRunningIsNotReadyForWorkThatEnds(t *testing.T) {
	for object, want := range map[string]State{
		`kind: Database, status: {phase: Running}`:                                      Ready,
		`kind: BackupServer, status: {phase: Running}`:                                  Ready,
		`kind: DatabaseBackup, status: {phase: Running}`:                                NotYet,
		`kind: MLJob, status: {state: RUNNING}`:                                         NotYet,
		`kind: MLJob, status: {state: Succeeded}`:                                       Ready,
		`kind: MLJob, status: {state: Succeeded, sidecar: {state: Running}}`:            Ready,
		`kind: Training, spec: {ttlSecondsAfterFinished: 60}, status: {phase: Running}`: NotYet,
		`kind: ScheduledBackup, status: {phase: Running}`:                               Ready,
		`kind: Backup, spec: {schedule: "@daily"}, status: {phase: Running}`:            Ready,
	} {
		u := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte("{"+object+"}"), &u.Object))
		assert.Equal(t, want, Read(u, 0).State, object)
	}
}
