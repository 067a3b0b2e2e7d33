package inventory

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/packed"
)

func entriesOf(run string, names ...string) (entries []Entry) {
	for _, name := range names {
		entries = append(entries, Entry{Ref: await.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "shop", Name: name}, Hash: run, Run: run, Until: 100})
	}
	return entries
}

func summary(inv *Inventory) (lines []string) {
	for _, e := range inv.Entries {
		lines = append(lines, fmt.Sprintf("%s by %s retired=%t pending=%t", e.Name, e.Run, e.Retired, e.MayStillBeWritten(time.Unix(50, 0))))
	}
	return lines
}

func TestInterleavedAppliesKeepEachOthersEntries(t *testing.T) {
	first, second, inv := entriesOf("first", "a", "both"), entriesOf("second", "b", "both"), &Inventory{}
	inv.Register("v1", first)
	inv.Register("v2", second)
	inv.Complete(first)
	assert.Equal(t, "v2", inv.Version)
	assert.Equal(t, []string{
		"b by second retired=false pending=true",
		"both by second retired=false pending=true",
		"a by first retired=true pending=false",
	}, summary(inv))
}

func TestDropSparesWhatWasTouchedSince(t *testing.T) {
	inv := &Inventory{}
	inv.Register("", entriesOf("old", "registered", "completed", "untouched"))
	read := inv.Entries
	inv.Register("", entriesOf("new", "registered"))
	inv.Complete(entriesOf("old", "completed"))
	inv.Drop(read)
	assert.Equal(t, []string{"registered by new retired=false pending=true", "completed by old retired=true pending=false"}, summary(inv))
}

func TestADeletionTokenOutlastsLaterAppliesAndTellsEarlierOnes(t *testing.T) {
	early, late, inv := entriesOf("early", "going", "safe"), entriesOf("late", "going"), &Inventory{}
	inv.Register("", early)
	inv.MarkForDeletion("token", early[:1])
	inv.Complete(early)
	assert.Equal(t, early[:1], inv.Lost(early))

	read := *inv
	inv.Register("", late)
	assert.Equal(t, "token", late[0].Token)
	assert.Empty(t, inv.Lost(late))
	assert.Equal(t, late, inv.RegisteredSince(&read))
	inv.Drop(late)
	assert.Equal(t, late, inv.Lost(late))
}

func TestWritersAreThoseOnRecord(t *testing.T) {
	live := &unstructured.Unstructured{}
	for _, manager := range []string{"first", "stranger"} {
		live.SetManagedFields(append(live.GetManagedFields(), metav1.ManagedFieldsEntry{Manager: manager, Operation: metav1.ManagedFieldsOperationApply,
			FieldsV1: &metav1.FieldsV1{Raw: []byte(`{"f:metadata": {"f:annotations": {"f:` + annotations.Release + `": {}}}}`)}}))
	}
	afterRunsThatWroteNothing := func(managers ...string) []string {
		inv := &Inventory{}
		for _, manager := range managers {
			entries := entriesOf("run", "a")
			entries[0].Manager = manager
			inv.Register("", entries)
		}
		return inv.Entries[0].Writers(live)
	}
	assert.Equal(t, []string{"first"}, afterRunsThatWroteNothing("first", "second", "third"))
	assert.Empty(t, afterRunsThatWroteNothing("second"))
	assert.Equal(t, []string{"first"}, afterRunsThatWroteNothing("", "first"))
	assert.Equal(t, []string{"first", "stranger"}, afterRunsThatWroteNothing("", "second"), "release 0.1.0 recorded no manager")
}

func TestCompleteRestoresWhatWasDropped(t *testing.T) {
	inv := &Inventory{}
	inv.Complete(entriesOf("run", "a"))
	assert.Equal(t, []string{"a by run retired=false pending=false"}, summary(inv))
}

func TestAnotherAPIVersionIsTheSameEntry(t *testing.T) {
	inv := &Inventory{}
	inv.Register("", []Entry{{Ref: await.Ref{APIVersion: "autoscaling/v1", Kind: "HorizontalPodAutoscaler", Name: "web"}}})
	inv.Register("", []Entry{{Ref: await.Ref{APIVersion: "autoscaling/v2", Kind: "HorizontalPodAutoscaler", Name: "web"}}})
	require.Len(t, inv.Entries, 1)
	assert.Equal(t, "autoscaling/v2", inv.Entries[0].APIVersion)
}

// large returns Secrets, the costliest entries, whose names have so many random characters.
func large(random int) *Inventory {
	inv := &Inventory{}
	for i := range MaxObjects {
		var noise string
		for part := range 5 {
			noise += fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i, part)))
		}
		ref := await.Ref{APIVersion: "v1", Kind: "Secret", Namespace: fmt.Sprint("team-", i%50), Name: "checkout-service-" + noise[32:32+random]}
		inv.Entries = append(inv.Entries, Entry{Ref: ref, Hash: noise[:32], Secret: true, Run: "abcdefgh", Until: 1_800_000_000})
	}
	return inv
}

func TestHoldsTheMostObjects(t *testing.T) {
	inv, configMap := large(46), &unstructured.Unstructured{Object: map[string]any{}}
	require.NoError(t, inv.Store(configMap))
	loaded, err := Load(configMap)
	require.NoError(t, err)
	assert.Equal(t, inv, loaded)

	assert.ErrorContains(t, large(230).Store(configMap), "over the limit of 1 MiB")
}

// The entries of one manifest in many namespaces compress best. The limits grow faster than they do, however many are left unpruned.
func TestTheDensestEntriesStayWithinTheLimits(t *testing.T) {
	for _, name := range []string{"a", strings.Repeat("a", 253)} {
		inv, configMap := &Inventory{}, &unstructured.Unstructured{Object: map[string]any{}}
		for i := range MaxObjects {
			inv.Entries = append(inv.Entries, Entry{Ref: await.Ref{APIVersion: "v1", Kind: "Pod", Namespace: fmt.Sprint(i), Name: name}, Retired: true})
		}
		require.NoError(t, inv.Store(configMap))
		content, _, _ := unstructured.NestedString(configMap.Object, "binaryData", contentKey)
		stored, err := base64.StdEncoding.DecodeString(content)
		require.NoError(t, err)
		limits, base := limitsFor(len(stored)), limitsFor(0)
		limits.Bytes, limits.Items = limits.Bytes-base.Bytes, limits.Items-base.Items
		_, err = packed.Measure(stored, limits)
		assert.NoError(t, err)
	}
}

func TestWhatCouldNotBeLoadedIsNotStored(t *testing.T) {
	inv := &Inventory{Version: strings.Repeat("a", 8<<20)}
	assert.ErrorContains(t, inv.Store(&unstructured.Unstructured{Object: map[string]any{}}), "could not be read back")
}

func TestABombIsRefusedInLittleMemory(t *testing.T) {
	const entry = `{"apiVersion":"v1","kind":"Pod","name":"a"`
	for name, c := range map[string]struct {
		start, repeated, end string
		times                int
	}{
		"empty entries":    {`{"objects":[`, `{},`, `{}]}`, 1_000_000},
		"a few of those":   {`{"objects":[`, `{},`, `{}]}`, MaxObjects},
		"nulls":            {`{"objects":[`, `null,`, `null]}`, MaxObjects},
		"the same entry":   {`{"objects":[`, entry + `},`, entry + `}]}`, 5 * MaxObjects},
		"hooks":            {`{"deleteHooks":[`, `{},`, `{}]}`, 1_000_000},
		"former managers":  {`{"objects":[` + entry + `,"former":[`, `"",`, `""]}]}`, 1_100_000},
		"a long string":    {`{"version":"`, `aaaaaaaa`, `"}`, 1_000_000},
		"lists in a list":  {`{"objects":`, `[`, ``, 1_000_000},
		"a repeated field": {`{`, `"objects":[],`, `"objects":[]}`, 100_000},
	} {
		var stored bytes.Buffer
		compressor := gzip.NewWriter(&stored)
		_, err := compressor.Write([]byte(c.start + strings.Repeat(c.repeated, c.times) + c.end))
		require.NoError(t, err)
		require.NoError(t, compressor.Close())

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err = decode(base64.StdEncoding.EncodeToString(stored.Bytes()))
		runtime.ReadMemStats(&after)
		require.Error(t, err, name)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20), name)
	}
}

// openSample loads an inventory as a release of kubeawait stored it. Never change such a file: add another.
func openSample(t *testing.T, file string) *Inventory {
	saved, err := os.ReadFile(filepath.Join("testdata", file))
	require.NoError(t, err)
	configMap := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal(saved, configMap))
	assert.Equal(t, Name("shop"), configMap.GetName())
	inv, err := Load(configMap)
	require.NoError(t, err)
	return inv
}

func TestOpensTheInventoryOf010(t *testing.T) {
	inv := openSample(t, "format-1.yaml")
	assert.Equal(t, &Inventory{Version: "3f2a9c1", Pruning: "k2x9wq7b", Entries: []Entry{
		{Ref: await.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}, Hash: "5d41402abc4b2a76b9719d911017c592", Run: "k2x9wq7b"},
		{Ref: await.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "shop", Name: "db"}, Hash: "7d793037a0760186574b0282f2f435e7", Secret: true, ResourceVersion: "4711", Run: "k2x9wq7b"},
		{Ref: await.Ref{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRole", Name: "old"}, Hash: "9e107d9d372bb6826bd81d3542a419d6", Retired: true, Run: "p4m8zt2c", Until: 1798200000, Token: "c7r5vn4d"},
	}}, inv)
}

// The sample has every field that 0.2.0 stores.
func TestOpensTheInventoryOf020(t *testing.T) {
	assert.Equal(t, &Inventory{
		Version: "3f2a9c1", Holder: "terraform-x7k2m9", Pruning: "k2x9wq7b", Installing: true, Uninstalled: true,
		DeleteHooks: []await.Ref{{APIVersion: "batch/v1", Kind: "Job", Namespace: "shop", Name: "drain"}},
		Entries: []Entry{
			{
				Ref: await.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}, Hash: "5d41402abc4b2a76b9719d911017c592",
				Run: "k2x9wq7b", Until: 1798200600, EarlierUntil: []int64{1798200000, 1798200300}, Manager: "ci", Former: []string{"kubeawait"},
			},
			{
				Ref: await.Ref{APIVersion: "v1", Kind: "Secret", Namespace: "shop", Name: "db"}, Hash: "7d793037a0760186574b0282f2f435e7",
				Run: "k2x9wq7b", Manager: "ci", Secret: true, ResourceVersion: "4711", Borrowed: true,
			},
			{
				Ref: await.Ref{APIVersion: "batch/v1", Kind: "Job", Namespace: "shop", Name: "migrate"}, Hash: "e4d909c290d0fb1ca068ffaddf22cbd0",
				Run: "k2x9wq7b", Manager: "ci", Hook: "helm.sh/hook: pre-install,pre-upgrade", Outcome: core.Succeeded,
			},
			{
				Ref: await.Ref{APIVersion: "batch/v1", Kind: "Job", Namespace: "shop", Name: "seed"}, Hash: "d41d8cd98f00b204e9800998ecf8427e",
				Run: "k2x9wq7b", Manager: "ci", Hook: "helm.sh/hook: post-install", Outcome: core.Pending,
			},
			{
				Ref: await.Ref{APIVersion: "batch/v1", Kind: "Job", Namespace: "shop", Name: "index"}, Hash: "9e107d9d372bb6826bd81d3542a419d6",
				Run: "p4m8zt2c", Manager: "kubeawait", Retired: true, Token: "c7r5vn4d", Expires: true, Outcome: core.Failed,
			},
		},
	}, openSample(t, "format-1-0.2.0.yaml"))
}

func TestRefusesWhatItCannotRead(t *testing.T) {
	for message, text := range map[string]string{
		"not the inventory": `{data: {motd: hello}}`,
		"upgrade kubeawait": `{data: {format: "2"}}`,
		"damaged":           `{data: {format: "1"}, binaryData: {inventory.json.gz: aGVsbG8=}}`,
	} {
		configMap := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(text), &configMap.Object))
		_, err := Load(configMap)
		assert.ErrorContains(t, err, message)
	}
}

func TestTheEndOfAnOvertakenApplyKeepsItsEntriesFromBeingDropped(t *testing.T) {
	inv, early, late := &Inventory{}, entriesOf("early", "a"), entriesOf("late", "a")
	inv.Register("", early)
	inv.Register("", late)
	inv.Complete(late)
	read, now := slices.Clone(inv.Entries), time.Unix(early[0].Until, 0)
	assert.True(t, read[0].MayStillBeWritten(now))

	inv.Complete(early)
	inv.Drop(read)
	require.Len(t, inv.Entries, 1)
	assert.False(t, inv.Entries[0].MayStillBeWritten(now))
}

func TestForgetsTheAppliesWhoseTimeIsUp(t *testing.T) {
	inv := &Inventory{Entries: []Entry{{EarlierUntil: []int64{99, 100, 101}}}}
	inv.ForgetExpired(time.Unix(100, 0))
	assert.Equal(t, []int64{100, 101}, inv.Entries[0].EarlierUntil)
}
