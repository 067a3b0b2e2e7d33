package conventions

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestToneOfPhrases(t *testing.T) {
	for want, phrases := range map[tone][]string{
		noTone:       {"", "Frobnicating", "Inactive", "NoErrors", "ScaledOut", "NotRequired", "Unmanaged", "another one of these already exists"},
		goodTone:     {"Running", "HEALTH_OK", "Cluster in healthy state", "in valid state", "UpToDate", "CompletedNoErrors", "NewReplicaSetAvailable"},
		doubtfulTone: {"NotReady", "OutOfSync", "NonCompliant", "yellow", "Unknown", "New", "ROLLED_BACK"},
		busyTone:     {"InProgress", "PENDING_RERUN", "ClusterRollingUpgrade"},
		badTone:      {"UpdateFailed", "TLSError", "CompletedWithErrors", "Unhealthy", "UnHealthy", "Unbound", "SecretNotFound", "DoesNotExist", "TimedOut"},
	} {
		for _, phrase := range phrases {
			assert.Equal(t, want, toneOf(phrase), phrase)
		}
	}
}

func TestRoleOfConditionTypes(t *testing.T) {
	for want, conditionTypes := range map[role][]string{
		noRole:      {"", "Paused", "NoErrors", "ScalingActive", "ProvisioningStarted", "UpgradeAvailable"},
		outcomeRole: {"Available", "succeeded"},
		syncRole:    {"Synced", "UpToDate"},
		stepRole:    {"DatabaseReady", "FailureDomainsReady", "ResolvedRefs"},
		busyRole:    {"Progressing", "ScalingDown", "RollingUpdate", "UpgradeInProgress"},
		troubleRole: {"Degraded", "FailedScale", "NotReady", "SourcesUnhealthy", "SecretNotFound"},
	} {
		for _, conditionType := range conditionTypes {
			assert.Equal(t, want, roleOf(conditionType), conditionType)
		}
	}
}

func TestManualListsConventionsAndWords(t *testing.T) {
	content, err := os.ReadFile("../../docs/conventions.md")
	require.NoError(t, err)
	manual := string(content)
	for _, c := range rules {
		assert.Contains(t, manual, "| `"+c.name+"` |")
	}
	for _, words := range []vocabulary{outcomeWords, syncWords, stepWords, stateWords, earlyWords, notInUseWords, busyWords, doubtfulWords, badWords} {
		assert.Contains(t, manual, "| "+strings.Join(words, ", ")+" |")
	}
}
