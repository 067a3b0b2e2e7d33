package awaiters

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/internal/resources"
)

func TestPVCRule(t *testing.T) {
	const (
		pending     = `spec: {storageClassName: fast}, status: {phase: Pending}`
		lazy        = `metadata: {name: fast}, volumeBindingMode: WaitForFirstConsumer`
		isDefault   = `annotations: {storageclass.kubernetes.io/is-default-class: "true"}`
		lazyDefault = `metadata: {name: a, creationTimestamp: "2020-01-01T00:00:00Z", ` + isDefault + `}, volumeBindingMode: WaitForFirstConsumer`
		growing     = `spec: {resources: {requests: {storage: 2Gi}}}, status: {phase: Bound, capacity: {storage: 1Gi}`
		needsMount  = `conditions: [{type: FileSystemResizePending, status: "True"}]`
	)
	classes := func(objects ...string) map[schema.GroupVersionResource]Related {
		return kindRelated(t, resources.StorageClasses, objects...)
	}
	onlyEvents := func(objects ...string) map[schema.GroupVersionResource]Related {
		all := kindRelated(t, resources.Events, objects...)
		all[resources.StorageClasses] = Related{Hidden: true}
		return all
	}
	runKindCases(t, "v1", "PersistentVolumeClaim", []kindCase{
		{name: "bound", object: `spec: {resources: {requests: {storage: 1Gi}}}, status: {phase: Bound, capacity: {storage: 5Gi}}`, state: Ready},
		{name: "lost", object: `status: {phase: Lost}`, state: Failed},
		{name: "class not yet listed", object: pending, state: Progressing},
		{name: "binds on first use", object: pending, related: classes(lazy), state: Ready},
		{name: "binds at once", object: pending, related: classes(`metadata: {name: fast}, volumeBindingMode: Immediate`), state: Progressing},
		{name: "no such class", object: pending, related: classes(), state: Progressing, message: "fast does not exist"},
		{name: "class by annotation", object: `metadata: {annotations: {volume.beta.kubernetes.io/storage-class: fast}}`, related: classes(lazy), state: Ready},
		{name: "default class", related: classes(lazyDefault), state: Ready},
		{name: "newest default class", related: classes(lazyDefault, `metadata: {name: b, creationTimestamp: "2021-01-01T00:00:00Z", `+isDefault+`}`), state: Progressing, message: "class b"},
		{name: "no default class", related: classes(lazy), state: Progressing, message: "no default"},
		{name: "asks for no class", object: `spec: {storageClassName: ""}`, related: classes(lazyDefault), state: Progressing},
		{name: "names its volume", object: `spec: {storageClassName: fast, volumeName: pv}`, related: classes(lazy), state: Progressing, message: "volume pv"},

		{name: "told by its event", object: pending, related: onlyEvents(`reason: WaitForFirstConsumer, involvedObject: {uid: uid}`), state: Ready},
		{name: "another claim's event", object: pending, related: onlyEvents(`reason: WaitForFirstConsumer, involvedObject: {uid: old}`), state: Progressing},
		{name: "no event came", object: pending, related: onlyEvents(), waited: 5 * time.Second, state: Ready, unconfirmed: true, warning: "storage class"},
		{
			name: "events not yet listed", object: pending, age: time.Hour, state: Progressing,
			related: map[schema.GroupVersionResource]Related{resources.StorageClasses: {Hidden: true}},
		},

		{name: "resizing", object: growing + `}`, state: Progressing, message: "from 1Gi to 2Gi"},
		{name: "resized but for the file system", object: growing + `, ` + needsMount + `}`, state: Ready, warning: "file system"},
		{name: "left from an earlier resize", object: growing + `, allocatedResources: {storage: 1500Mi}, ` + needsMount + `}`, state: Progressing},
	})
}

func TestPVCWatchesOnlyWhatDecides(t *testing.T) {
	bound := kindCase{object: `spec: {storageClassName: fast}, status: {phase: Bound}`}.snapshot(t, "v1", "PersistentVolumeClaim")
	assert.Empty(t, kindSelections(bound, resources.StorageClasses))

	s := kindCase{object: `spec: {storageClassName: fast}, status: {phase: Pending}`}.snapshot(t, "v1", "PersistentVolumeClaim")
	assert.Equal(t, []Selection{{Name: "fast"}}, kindSelections(s, resources.StorageClasses))
	assert.Empty(t, kindSelections(s, resources.Events))

	s.Related = map[schema.GroupVersionResource]Related{resources.StorageClasses: {Hidden: true}}
	assert.Equal(t, []Selection{{Namespace: "shop", Fields: "reason=WaitForFirstConsumer", About: "uid"}}, kindSelections(s, resources.Events))
}

func TestVolumeRule(t *testing.T) {
	runKindCases(t, "v1", "PersistentVolume", []kindCase{
		{name: "available", object: `status: {phase: Available}`, state: Ready},
		{name: "bound", object: `status: {phase: Bound}`, state: Ready},
		{name: "no status", state: Progressing, message: "Pending"},
		{name: "released", object: `status: {phase: Released}`, state: Progressing},
		{name: "failed", object: `status: {phase: Failed, message: no recycler}`, state: Failed, message: "no recycler"},
	})
}
