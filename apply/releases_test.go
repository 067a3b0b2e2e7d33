package apply

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestOnlyAListCutsOffALongVersion(t *testing.T) {
	store, version := newObjectStore(), strings.Repeat("v", 1<<16)
	_, err := store.near().client(t).Apply(t.Context(), several("Secret", 1), Options{Release: "r", ReleaseVersion: version})
	require.NoError(t, err)
	one, err := store.near().client(t).GetRelease(t.Context(), "", "r")
	require.NoError(t, err)
	assert.Equal(t, version, one.Version)

	s := &server{extra: func(*http.Request) any {
		list := object(t, "apiVersion: v1, kind: ConfigMapList")
		return &unstructured.UnstructuredList{Object: list.Object, Items: []unstructured.Unstructured{*store.objects[inventoryName]}}
	}}
	all, err := s.client(t).ListReleases(t.Context(), "")
	require.NoError(t, err)
	require.Len(t, all, 1)
	assert.Equal(t, version[:4096]+"…", all[0].Version)
}
