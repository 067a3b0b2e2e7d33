package helm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeawait/kubeawait/internal/packed"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// A stored revision has at most 1 MiB, but may unpack to nearly a thousand times that.
const (
	maxUnpacked = 32 << 20
	// maxParsed bounds what is parsed at once, which takes many times its size in memory: a document, or a set of values.
	maxParsed = 4 << 20
)

const gzipMagic = "\x1f\x8b"

var (
	errTooLarge     = fmt.Errorf("it unpacks to more than the limit of %d MiB", maxUnpacked>>20)
	errTooManyHooks = fmt.Errorf("it has more hooks than the limit of %d", maxDocuments)
)

// content is what is kept of a stored revision.
type content struct {
	// Namespace is that of the objects that name none. Flux can store a release in another.
	Namespace string
	// Objects are those of the manifest. Helm keeps the hooks, the tests and the CRDs of crds/ apart from them.
	Objects []Object
	// Secrets are those of the manifest and of the hooks, and one that holds the release's values. They are only for a redactor.
	Secrets []*unstructured.Unstructured

	status      phase
	description string
	// shortValues hides the values that are too short for the run's redactor, where a refusal quotes them.
	shortValues secret.Redactor
	rollback    bool
	unnamed     int // how many objects cannot be looked up
	digest      [sha256.Size]byte
}

// record has the fields of Helm's JSON that are needed.
type record struct {
	Namespace string
	Info      struct {
		Status           phase
		Description      string
		RollbackRevision int `json:"rollback_revision"` // only in later versions of Helm 4
	}
	Chart    struct{ Values json.RawMessage }
	Config   json.RawMessage
	Manifest string
	Hooks    []struct{ Manifest string }
}

// decode reads a stored revision. Its errors quote nothing of it, which is why they do not wrap those of the parsers.
func decode(ctx context.Context, encoded, namespace string) (content, error) {
	unpacked, err := unpack(encoded)
	if err != nil {
		return content{}, err
	}
	var stored record
	if json.Unmarshal(unpacked, &stored) != nil || stored.Info.Status == "" {
		return content{}, errors.New("it is not the JSON of a release")
	}
	if len(stored.Hooks) > maxDocuments {
		return content{}, errTooManyHooks
	}
	reader := manifestReader{bytesLeft: maxUnpacked, images: sets.New[string]()}
	if err := reader.read(ctx, stored.Manifest); err != nil {
		return content{}, fmt.Errorf("its manifest: %w", err)
	}
	values, short, err := valuesToHide(stored.Config, stored.Chart.Values, reader.images)
	if err != nil {
		return content{}, err
	}
	c := content{
		Namespace: cmp.Or(stored.Namespace, namespace), Objects: reader.objects, unnamed: reader.unnamed,
		status: stored.Info.Status, description: stored.Info.Description, shortValues: secret.Of(secret.Holding(short.UnsortedList())),
		rollback: stored.Info.RollbackRevision > 0 || strings.HasPrefix(stored.Info.Description, "Rollback to "),
		digest:   sha256.Sum256([]byte(stored.Manifest)),
	}
	reader.onlySecrets = true
	for _, hook := range stored.Hooks {
		if err := reader.read(ctx, hook.Manifest); err != nil {
			return content{}, fmt.Errorf("its hooks: %w", err)
		}
	}
	c.Secrets = append([]*unstructured.Unstructured{secret.Holding(values.UnsortedList())}, reader.secrets...)
	return c, nil
}

// unpack undoes Helm's base64 and, unless the revision is older than that, its gzip.
func unpack(encoded string) ([]byte, error) {
	if encoded == "" {
		return nil, errors.New(`it has no key "release"`)
	}
	compressed, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, errors.New("it is not base64")
	}
	if !bytes.HasPrefix(compressed, []byte(gzipMagic)) {
		return compressed, nil
	}
	// The hooks are the only list at the top. The deeper ones are passed over, or read an item at a time.
	unpacked, err := packed.Unpack(compressed, packed.Limits{Bytes: maxUnpacked, Items: maxDocuments, NestedItems: maxUnpacked})
	switch {
	case errors.Is(err, packed.ErrTooLarge):
		return nil, errTooLarge
	case errors.Is(err, packed.ErrTooManyItems):
		return nil, errTooManyHooks
	case err != nil:
		return nil, errors.New("its gzip is damaged")
	}
	return unpacked, nil
}
