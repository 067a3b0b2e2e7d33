package lazy_test

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"pgregory.net/rapid"

	"github.com/kubeawait/kubeawait/internal/lazy"
	"github.com/kubeawait/kubeawait/internal/status"
)

// anyValue draws from few keys and values as well, so that two draws have parts in common.
func anyValue(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		rapid.SampledFrom([]any{nil, true, false, "", "a", int64(0), int64(1)}), rapid.String().AsAny(), rapid.Int64().AsAny(), rapid.Float64().AsAny(),
	}
	if depth > 0 {
		keys := rapid.OneOf(rapid.SampledFrom([]string{"", "a", "fieldsV1"}), rapid.String())
		choices = append(choices, rapid.SliceOfN(anyValue(depth-1), 0, 3).AsAny(), rapid.MapOfN(keys, anyValue(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestGivesWhatTheDynamicClientDoes(t *testing.T) {
	content := anyValue(3)
	rapid.Check(t, func(t *rapid.T) {
		var earlier *unstructured.Unstructured
		for range 4 {
			object := map[string]any{"kind": "Widget", "metadata": map[string]any{"x": content.Draw(t, "x")}, "count": content.Draw(t, "count"), "spec": content.Draw(t, "spec")}
			text, err := json.MarshalIndent(object, "", rapid.SampledFrom([]string{"", " "}).Draw(t, "indent"))
			require.NoError(t, err)
			want := &unstructured.Unstructured{}
			require.NoError(t, want.UnmarshalJSON(text))

			stream := iotest.OneByteReader(strings.NewReader(`{"object":` + string(text) + `,"type":"MODIFIED"}`))
			kind, got, err := lazy.NewEvents(stream, false).Next()
			require.NoError(t, err)
			require.Equal(t, watch.Modified, kind)
			unchanged := earlier.DeepCopy()
			require.Equal(t, want, got.Decode(earlier))
			require.Equal(t, unchanged, earlier)
			earlier = got.Decode(nil)
		}
	})
}

const deployment = `{"kind":"Deployment","metadata":{"name":"web","managedFields":[{"time":"2026-01-02T03:04:05Z","fieldsV1":{"f:spec":{}}}]},"spec":{"new":[1]},"status":{"n":1}}`

func parse(t *testing.T, text string, fieldSets bool) *lazy.Object {
	object, err := lazy.Parse([]byte(text), fieldSets)
	require.NoError(t, err)
	return object
}

func TestDecodesOnlyWhatIsAskedFor(t *testing.T) {
	object := parse(t, deployment, false)
	require.Equal(t, map[string]any{"kind": "Deployment", "metadata": map[string]any{"name": "web", "managedFields": []any{map[string]any{"time": "2026-01-02T03:04:05Z"}}}}, object.Object)
	require.NotNil(t, parse(t, deployment, true).GetManagedFields()[0].FieldsV1)

	first := object.Decode(nil)
	require.Same(t, first, object.Decode(nil))
	second := parse(t, strings.Replace(deployment, `"n":1`, `"n":2`, 1), false).Decode(first)
	address := func(u *unstructured.Unstructured, part string) uintptr {
		return reflect.ValueOf(u.Object[part]).Pointer()
	}
	require.Equal(t, address(first, "spec"), address(second, "spec"))
	require.EqualValues(t, 2, status.Of(second)["n"])
}

func TestItemsGetTheirListsKind(t *testing.T) {
	items, list, err := lazy.List([]byte(`{"items":[{"metadata":{"name":"a"}}],"apiVersion":"v1","kind":"PodList","metadata":{"resourceVersion":"7","continue":"c"}}`), false)
	require.NoError(t, err)
	require.Equal(t, []string{"7", "c"}, []string{list.ResourceVersion, list.Continue})
	require.Equal(t, "/v1, Kind=Pod", items[0].Decode(nil).GroupVersionKind().String())

	items, _, err = lazy.List([]byte(`{"kind":"PodList","items":null}`), false)
	require.NoError(t, err)
	require.Empty(t, items)

	items, _, err = lazy.List([]byte(`{"kind":"WidgetCollection","items":[{"kind":"Widget"}]}`), false)
	require.NoError(t, err)
	require.Equal(t, "Widget", items[0].GetKind())
}

func TestWhatIsCutShortIsAnErrorThatQuotesNothing(t *testing.T) {
	const secret = `{"kind":"Secret","data":{"password":"hunter22"}}`
	event, list := `{"type":"ADDED","object":`+secret+`}`, `{"kind":"SecretList","items":[`+secret+`]}`
	for n := 1; n < len(event); n++ {
		_, _, err := lazy.NewEvents(strings.NewReader(event[:n]), false).Next()
		require.Equal(t, lazy.ErrMalformed, err, event[:n])
	}
	for _, text := range []string{list[:len(list)-1], list[:len(list)-9], "<html>", `{"login":"required"}`, `{"kind":"List","items":[3]}`, ""} {
		_, _, err := lazy.List([]byte(text), false)
		require.Equal(t, lazy.ErrMalformed, err, text)
	}
	events := lazy.NewEvents(strings.NewReader(event+"\n"), false)
	_, _, err := events.Next()
	require.NoError(t, err)
	_, _, err = events.Next()
	require.Equal(t, io.EOF, err)
}
