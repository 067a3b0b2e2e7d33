package inventory

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/internal/annotations"
	"github.com/kubeawait/kubeawait/internal/packed"
)

const (
	// MaxObjects is the most objects in one release.
	MaxObjects = 10_000

	format     = "1"
	contentKey = "inventory.json.gz"
	maxStored  = 1<<20 - 1024 // a ConfigMap holds 1 MiB
	// versionRoom is kept free for each resourceVersion that is still to come.
	versionRoom = 12
	// tokenRoom is kept free for each entry, or a full release could not be deleted.
	tokenRoom = 1
)

// limitsFor bounds what an inventory of a stored size may unpack to. Unpruned objects stay listed, so there may be more
// entries than MaxObjects. But each names another object, and gzip cannot store that in under two bytes.
func limitsFor(stored int) packed.Limits {
	return packed.Limits{Bytes: min(4<<20+256*stored, 64<<20), Items: 2*MaxObjects + stored/2, NestedItems: 100 * MaxObjects}
}

// Name returns the name of a release's ConfigMap.
func Name(release string) string { return "kubeawait-release-" + release }

// Store puts the inventory into a ConfigMap, unless it is too large for one.
func (inv *Inventory) Store(configMap *unstructured.Unstructured) error {
	var stored bytes.Buffer
	compressor := gzip.NewWriter(&stored)
	if err := errors.Join(json.NewEncoder(compressor).Encode(inv), compressor.Close()); err != nil {
		return err
	}
	size := stored.Len()
	for _, entry := range inv.Entries {
		if entry.Secret && entry.ResourceVersion == "" {
			size += versionRoom
		}
		if entry.Token == "" {
			size += tokenRoom
		}
	}
	if size > maxStored {
		return fmt.Errorf("the list of %d objects takes %d KiB, over the limit of 1 MiB: split the release", len(inv.Entries), size>>10)
	}
	if _, err := packed.Measure(stored.Bytes(), limitsFor(stored.Len())); err != nil {
		return fmt.Errorf("the inventory could not be read back, since %w: split the release", err)
	}
	annotations.Remove(configMap, annotations.ReleaseHolder)
	if inv.Holder != "" {
		annotations.Set(configMap, annotations.ReleaseHolder, inv.Holder)
	}
	configMap.Object["data"] = map[string]any{"format": format}
	configMap.Object["binaryData"] = map[string]any{contentKey: base64.StdEncoding.EncodeToString(stored.Bytes())}
	return nil
}

// Load reads the inventory in a ConfigMap.
func Load(configMap *unstructured.Unstructured) (*Inventory, error) {
	switch found, _, _ := unstructured.NestedString(configMap.Object, "data", "format"); found {
	case format:
	case "":
		return nil, errors.New("it is not the inventory of a release")
	default:
		return nil, fmt.Errorf("its format is %q, and this kubeawait reads format %s: upgrade kubeawait", found, format)
	}
	content, _, _ := unstructured.NestedString(configMap.Object, "binaryData", contentKey)
	inv, err := decode(content)
	if err != nil {
		return nil, fmt.Errorf("the inventory is damaged: %w", err)
	}
	inv.Holder = annotations.Get(configMap, annotations.ReleaseHolder)
	return inv, nil
}

func decode(content string) (*Inventory, error) {
	stored, err := base64.StdEncoding.DecodeString(content)
	if err != nil {
		return nil, err
	}
	decoded, err := packed.Unpack(stored, limitsFor(len(stored)))
	if errors.Is(err, packed.ErrTooLarge) || errors.Is(err, packed.ErrTooManyItems) {
		return nil, fmt.Errorf("it unpacks to more than a release can hold: %w", err)
	}
	if err != nil {
		return nil, err
	}
	inv := &Inventory{}
	return inv, json.Unmarshal(decoded, inv)
}

// UnmarshalJSON ends the decoding at the first entry that names no object.
func (e *Entry) UnmarshalJSON(text []byte) error {
	type fields Entry // without this method
	if err := json.Unmarshal(text, (*fields)(e)); err != nil {
		return err
	}
	if e.APIVersion == "" || e.Kind == "" || e.Name == "" {
		return errors.New("an entry names no object")
	}
	return nil
}
