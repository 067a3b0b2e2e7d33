package helm

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	yaml "sigs.k8s.io/yaml/goyaml.v2"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/secret"
	"github.com/kubeawait/kubeawait/internal/status"
	"github.com/kubeawait/kubeawait/internal/wellformed"
	"github.com/kubeawait/kubeawait/manifest"
)

const (
	// maxDocuments counts the empty ones too, which a disabled template can leave.
	maxDocuments = 5 * manifest.MaxObjects
	// maxNodes bounds the time and memory of parsing, which go by the keys, values and items, and not by their size.
	maxNodes = 100 * manifest.MaxObjects
	// maxSeparators bounds a document's nodes before it is parsed. Those in strings count too, so it allows for a full ConfigMap of CSV.
	maxSeparators = 600_000
)

// Object is an object of a revision.
type Object struct {
	// Names holds only the object's identity and the names of its containers, which a redactor must not hide.
	Names *unstructured.Unstructured
	// Expires is [core.Expires].
	Expires bool
}

// manifestReader gathers the objects of a revision, within one set of limits. It uses the parser that Helm does,
// since package manifest refuses some of what Helm has accepted and applied, such as duplicate keys.
type manifestReader struct {
	onlySecrets bool
	objects     []Object
	secrets     []*unstructured.Unstructured
	images      sets.Set[string]
	unnamed     int

	documents int
	// These count what aliases expand to.
	nodes, bytesLeft int
}

func (r *manifestReader) read(ctx context.Context, text string) error {
	for document, err := range documents(text) {
		if ctx.Err() != nil { // a manifest at the limits takes seconds
			return ctx.Err()
		}
		r.documents++
		if r.documents > maxDocuments {
			return fmt.Errorf("more documents than the limit of %d", maxDocuments)
		}
		if err == nil {
			err = r.readDocument(document)
		}
		if err != nil {
			return fmt.Errorf("document %d: %w", r.documents, err)
		}
	}
	return nil
}

// documents splits YAML, or the stream of JSON that a post-renderer may print.
func documents(text string) iter.Seq2[[]byte, error] {
	next := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(text))).Read
	if stream := json.NewDecoder(strings.NewReader(text)); isJSONStream(text) {
		next = func() ([]byte, error) {
			var document json.RawMessage
			err := stream.Decode(&document)
			return document, err
		}
	}
	return func(yield func([]byte, error) bool) {
		for {
			document, err := next()
			if err != nil && !errors.Is(err, io.EOF) {
				yield(nil, errNotYAML)
			}
			if err != nil || !yield(document, nil) {
				return
			}
		}
	}
}

func isJSONStream(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && !strings.Contains(text, "\n---")
}

var errNotYAML = errors.New("it is not valid YAML")

func (r *manifestReader) readDocument(document []byte) error {
	if len(document) > maxParsed {
		return fmt.Errorf("it is larger than the limit of %d MiB", maxParsed>>20)
	}
	if separators(document) > maxSeparators {
		return fmt.Errorf("more YAML separators than the limit of %d", maxSeparators)
	}
	var parsed any
	if yaml.Unmarshal(document, &parsed) != nil {
		return errNotYAML
	}
	value := r.convert(parsed)
	switch {
	case r.bytesLeft < 0:
		return errTooLarge
	case r.nodes > maxNodes:
		return fmt.Errorf("more YAML nodes than the limit of %d", maxNodes)
	}
	return r.add(value, await.Ref{})
}

// separators counts the characters that may begin a list item or a member of a mapping.
func separators(document []byte) (count int) {
	for i, character := range document {
		endsDash := i > 0 && document[i-1] == '-' && (character <= ' ' || character >= utf8.RuneSelf)
		if endsDash || strings.IndexByte(",:?[{", character) >= 0 {
			count++
		}
	}
	return count
}

// convert gives a parsed value the types of an unstructured object. It counts its nodes, and takes its strings from bytesLeft.
func (r *manifestReader) convert(value any) any {
	r.nodes++
	switch value := value.(type) {
	case map[any]any:
		fields := make(map[string]any, len(value))
		for key, member := range value {
			name, isString := r.convert(key).(string)
			if !isString {
				name = fmt.Sprint(key)
			}
			fields[name] = r.convert(member)
		}
		return fields
	case []any:
		for i, item := range value {
			value[i] = r.convert(item)
		}
	case string:
		r.bytesLeft -= len(value)
	case int:
		return int64(value)
	}
	return value
}

// add takes an object or a list. The items of a typed list, such as a PodList, may leave their kind to it.
func (r *manifestReader) add(value any, list await.Ref) error {
	fields, isMapping := value.(map[string]any)
	switch {
	case value == nil || isMapping && len(fields) == 0:
		return nil
	case !isMapping:
		return errors.New("it is not a Kubernetes object")
	}
	object := &unstructured.Unstructured{Object: fields}
	if object.GetKind() == "" && object.GetAPIVersion() == "" {
		object.SetAPIVersion(list.APIVersion)
		object.SetKind(strings.TrimSuffix(list.Kind, "List"))
	}
	ref := await.RefOf(object)
	if items, _ := fields["items"].([]any); ref.Kind == "List" || strings.HasSuffix(ref.Kind, "List") && ref.Name+object.GetGenerateName() == "" {
		for _, item := range items {
			if err := r.add(item, ref); err != nil {
				return err
			}
		}
		return nil
	}
	if secret.Is(object) {
		r.secrets = append(r.secrets, object)
	}
	return r.addObject(object)
}

func (r *manifestReader) addObject(object *unstructured.Unstructured) error {
	names := await.RefOf(object).Object()
	switch {
	case len(r.objects) == manifest.MaxObjects && !r.onlySecrets:
		return fmt.Errorf("more objects than the limit of %d", manifest.MaxObjects)
	case r.onlySecrets:
	case object.GetName() == "" && object.GetGenerateName() != "":
		r.unnamed++
	case wellformed.Check(names.Object) != nil:
		return errors.New("an object lacks a valid apiVersion, kind, name or namespace")
	default:
		names.Object["spec"] = map[string]any{"containers": r.addContainers(object.Object)}
		r.objects = append(r.objects, Object{Names: names, Expires: core.Expires(object)})
	}
	return nil
}

// addContainers notes the images of a pod, a workload or a CronJob. It returns the containers, with nothing but their names.
func (r *manifestReader) addContainers(object map[string]any) (names []any) {
	for _, container := range resources.Containers(object) {
		image, _ := status.Field(container, "image").(string)
		r.images.Insert(image)
		if name, named := status.Field(container, "name").(string); named {
			names = append(names, map[string]any{"name": name})
		}
	}
	return names
}
