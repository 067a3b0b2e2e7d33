package core

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/kubeawait/kubeawait/internal/annotations"
)

// DependsOnKey is the annotation of kpt and cli-utils that names the objects to come first.
const DependsOnKey = "config.kubernetes.io/depends-on"

// WaveKey is our own annotation for a wave.
const WaveKey = "kubeawait.io/wave"

// waveKeys are the annotations that give a wave. The first that is set counts.
var waveKeys = []string{WaveKey, "argocd.argoproj.io/sync-wave"}

// Order is what an object's annotations declare about its turn.
type Order struct {
	Wave      int
	DependsOn []Key
}

// OrderOf reads the annotations of an object, which may be nil. Beside an error, it returns all that is well formed.
func OrderOf(object *unstructured.Unstructured) (order Order, err error) {
	for _, key := range slices.Backward(waveKeys) {
		text := strings.TrimSpace(annotations.Get(object, key))
		if wave, bad := strconv.Atoi(text); bad == nil {
			order.Wave = wave
		} else if text != "" {
			err = fmt.Errorf("%s: cannot use %q: it must be an integer, such as -1 or 2", key, text)
		}
	}
	for text := range strings.SplitSeq(annotations.Get(object, DependsOnKey), ",") {
		text = strings.TrimSpace(text)
		if key, ok := parseDependency(text); ok {
			order.DependsOn = append(order.DependsOn, key)
		} else if text != "" {
			const forms = "apps/namespaces/shop/Deployment/db, /namespaces/shop/Secret/key or, for a cluster-wide kind, storage.k8s.io/StorageClass/fast"
			err = cmp.Or(err, fmt.Errorf("%s: cannot use %q: a reference is like %s", DependsOnKey, text, forms))
		}
	}
	return order, err
}

// parseDependency takes GROUP/KIND/NAME or GROUP/namespaces/NAMESPACE/KIND/NAME. The core group is empty.
func parseDependency(text string) (key Key, ok bool) {
	parts := strings.Split(text, "/")
	switch {
	case len(parts) == 3:
		key = Key{Group: parts[0], Kind: parts[1], Name: parts[2]}
	case len(parts) == 5 && parts[1] == "namespaces":
		key = Key{Group: parts[0], Namespace: parts[2], Kind: parts[3], Name: parts[4]}
	default:
		return key, false
	}
	malformed := slices.ContainsFunc(parts[1:], func(part string) bool { return part == "" || len(rest.IsValidPathSegmentName(part)) > 0 })
	return key, !malformed && !strings.ContainsAny(key.Group+key.Kind+key.Namespace, " \t\n")
}
