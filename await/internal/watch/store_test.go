package watch

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeawait/kubeawait/await/internal/wake"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/resources"
)

func podOf(app string, i int) *corev1.Pod {
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("pod-", i), Labels: map[string]string{"app": app}}, Spec: corev1.PodSpec{NodeName: "node"},
	}
}

func subscribeTo(s *store, app string) *Subscription {
	sub := &Subscription{changed: wake.NewSignal(), query: Query{Selection: awaiters.Selection{Labels: labels.SelectorFromSet(labels.Set{"app": app})}}}
	s.subscribe(sub)
	return sub
}

func TestALargeStorePacksWhatNoWaitKeeps(t *testing.T) {
	s := newStore(resources.Pods)
	for i := range manyObjects {
		s.put(podOf("many", i))
	}
	isPacked := func(i int) bool { return s.objects[keyOf(podOf("", i))].object == nil }
	few, many := subscribeTo(&s, "few"), subscribeTo(&s, "many")
	s.put(podOf("few", -1))
	s.put(podOf("other", -2))
	require.True(t, isPacked(-2))
	require.False(t, isPacked(-1), "its wait is about to look")

	for range 2 {
		objects, keep := s.selected(few)
		require.Equal(t, []metav1.Object{podOf("few", -1)}, objects)
		require.True(t, isPacked(-1) && !keep)
	}
	objects, keep := s.selected(many)
	require.Len(t, objects, manyObjects)
	require.True(t, !isPacked(0) && keep)
}

func TestAnObjectWhoseLabelsChangeMovesBetweenSubscribers(t *testing.T) {
	s := newStore(resources.Pods)
	s.put(podOf("a", 1))
	a, b, c := subscribeTo(&s, "a"), subscribeTo(&s, "b"), subscribeTo(&s, "c")
	s.put(podOf("b", 1))
	for sub, want := range map[*Subscription][2]int{a: {1, 0}, b: {1, 1}, c: {0, 0}} {
		objects, _ := s.selected(sub)
		require.Equal(t, want, [2]int{len(sub.changed), len(objects)}, "signals and objects of %s", sub.query.Labels)
	}
	s.replace(nil)
	require.Empty(t, s.byTerm)
}
