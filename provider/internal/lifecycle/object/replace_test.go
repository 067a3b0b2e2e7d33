package object

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

func TestRefuseReplacement(t *testing.T) {
	const (
		set        = `apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop}, `
		claim      = `apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: db, namespace: shop}, `
		volume     = `apiVersion: v1, kind: PersistentVolume, metadata: {name: db}, `
		deletes    = `persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}`
		slow, fast = `spec: {storageClassName: slow}`, `spec: {storageClassName: fast}`
	)
	annotated := func(annotations string) string {
		return strings.Replace(claim, "shop", "shop, annotations: {"+annotations+"}", 1)
	}
	disk := func(size, more string) string {
		return `spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: ` + size + `}}}}], ` + more + `}`
	}
	for name, c := range map[string]struct{ before, after, says string }{
		"a larger disk":          {set + disk("1Gi", ""), set + disk("2Gi", ""), `kubectl --context staging -n shop patch pvc data-db-0 -p '{"spec":{"resources":{"requests":{"storage":"2Gi"}}}}'`},
		"beside another field":   {set + disk("1Gi", ""), set + disk("2Gi", "serviceName: db"), "spec.serviceName, spec.volumeClaimTemplates"},
		"a first disk":           {set, set + disk("1Gi", ""), "kubectl --context staging -n shop delete statefulset db --cascade=orphan\n  again"},
		"another spelling":       {set + disk("1Gi", ""), set + disk("1024Mi", ""), ""},
		"a size not known yet":   {set + disk("1Gi", ""), set + disk("UNKNOWN", ""), ""},
		"claims that are kept":   {set + disk("1Gi", ""), set + disk("1Gi", "serviceName: db"), ""},
		"claims that would go":   {set + disk("1Gi", deletes), set + disk("1Gi", "serviceName: db"), "first set that to Retain"},
		"another name":           {set + disk("1Gi", ""), `apiVersion: apps/v1, kind: StatefulSet, metadata: {name: b, namespace: shop}, ` + disk("2Gi", ""), ""},
		"a claim's class":        {claim + `spec: {storageClassName: slow}`, claim + `spec: {storageClassName: fast}`, "spec.storageClassName"},
		"a claim's size":         {claim + `spec: {resources: {requests: {storage: 1Gi}}}`, claim + `spec: {resources: {requests: {storage: 2Gi}}}`, ""},
		"asked for":              {claim + slow, annotated(`kubeawait.io/replace: if-needed`) + fast, ""},
		"asked for always":       {claim + slow, annotated(`kubeawait.io/replace: always, kubeawait.io/keep: "false"`) + fast, ""},
		"no longer asked for":    {annotated(`kubeawait.io/replace: if-needed`) + slow, claim + fast, "annotate it with kubeawait.io/replace: if-needed"},
		"not known to be asked":  {claim + slow, annotated(`kubeawait.io/replace: UNKNOWN`) + fast, "spec.storageClassName"},
		"asked for, but kept":    {claim + slow, annotated(`kubeawait.io/replace: always, kubeawait.io/keep: "true"`) + fast, "and remove kubeawait.io/keep"},
		"perhaps kept":           {claim + slow, annotated(`kubeawait.io/replace: if-needed, kubeawait.io/keep: UNKNOWN`) + fast, "spec.storageClassName"},
		"a volume's NFS address": {volume + `spec: {nfs: {server: a}}`, volume + `spec: {nfs: {server: b}}`, "spec.nfs.server"},
	} {
		t.Run(name, func(t *testing.T) {
			before := parse(t, c.before)
			refusal := RefuseReplacement(apply.Change{Stored: await.RefOf(before), Old: before, New: parse(t, c.after), Unknown: "UNKNOWN"}, await.Connection{Context: "staging"}, "again")
			if c.says == "" {
				assert.Nil(t, refusal)
				return
			}
			require.NotNil(t, refusal)
			assert.Contains(t, refusal.Summary+refusal.Advice+refusal.Annotate, c.says)
		})
	}
}
