package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/settings"
	"github.com/kubeawait/kubeawait/internal/text"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
)

// defaultTimeout is that of a wait for the first match of a selector.
const defaultTimeout = 10 * time.Minute

// Target is what a resource that only waits is for: the object that Ref names, the objects
// of its kind that a Selector matches, or those of a HelmRelease in its namespace.
type Target struct {
	await.Ref
	Selector, HelmRelease string
}

// IsMany reports whether the target is a selector or a Helm release.
func (t Target) IsMany() bool { return t.Selector != "" || t.HelmRelease != "" }

// ID is [apply.ID] for any target.
func (t Target) ID() string {
	switch {
	case t.HelmRelease != "":
		return "namespace=" + t.Namespace + ",helmRelease=" + t.HelmRelease
	case t.Selector != "":
		return "namespace=" + t.Namespace + ",kind=" + t.kindName() + ",selector=" + t.Selector
	}
	return apply.ID(t.Ref)
}

// NamespaceOfMany returns the namespace in the ID of a selector or a Helm release, and "" for any other ID.
func NamespaceOfMany(id string) string {
	first, _, _ := strings.Cut(id, ",")
	if namespace, found := strings.CutPrefix(first, "namespace="); found {
		return namespace
	}
	return ""
}

// kindName returns the kind as kubectl takes it.
func (t Target) kindName() string {
	if t.APIVersion == "" {
		return t.Kind
	}
	version, _ := schema.ParseGroupVersion(t.APIVersion) // Problems has checked it
	return strings.TrimSuffix(t.Kind+"."+version.Version+"."+version.Group, ".")
}

// Problems checks the parts that are known. The fields are apiVersion, kind, namespace, name, selector and
// helmRelease, and rename gives the host's names for them. One that is set and not known may yet prove to be null.
func (t Target) Problems(given func(field string) (set, known bool), rename func(field string) string) (problems []Problem) {
	mayHave := func(field string) bool { set, _ := given(field); return set }
	has := func(field string) bool { set, known := given(field); return set && known }
	add := func(field, reason string) { problems = append(problems, Problem{Field: field, Reason: reason}) }
	var required, forbidden []string
	mode := "name"
	switch {
	case has("helmRelease"):
		mode, forbidden = "helmRelease", []string{"name", "selector", "apiVersion", "kind"}
	case has("selector"):
		mode, required, forbidden = "selector", []string{"kind"}, []string{"name"}
	case has("name"):
		required = []string{"apiVersion", "kind"}
	case !mayHave("name") && !mayHave("selector") && !mayHave("helmRelease"):
		add("name", "is required, unless "+rename("selector")+" or "+rename("helmRelease")+" is set")
	}
	for _, field := range required {
		if !mayHave(field) {
			add(field, "is required with "+rename(mode))
		}
	}
	for _, field := range forbidden {
		if has(field) {
			add(field, "does not go with "+rename(mode))
		}
	}
	if _, err := labels.Parse(t.Selector); err != nil {
		add("selector", text.Line("is not like app=web,tier!=db: "+err.Error()))
	}
	if mayHave("selector") && t.APIVersion == "" { // then it may be a plural or a category
		t.Kind = ""
	}
	return append(problems, RefProblems(t.Ref)...)
}

// Awaited is what a wait on many objects, or its refresh, has found.
type Awaited struct {
	// Confirmed says that no verdict rests on silence or on skip.
	Confirmed bool
	Addresses map[string][]string
}

// WaitForMany is [Operation.Wait] for a selector or a Helm release. The resource's timeout bounds it as a whole.
func (op Operation) WaitForMany(ctx context.Context, t Target, own Settings) (Awaited, error) {
	op.Timeout = cmp.Or(op.Timeout, own.timeout())
	ctx, cancel := op.withTimeout(ctx)
	defer cancel()
	options := apply.Options{Namespace: t.Namespace, Await: op.waitOptions(own), OnProgress: op.progress()}
	var report apply.Report
	var err error
	if t.HelmRelease != "" {
		report, err = op.Client.Cluster.WaitHelm(ctx, t.HelmRelease, options)
	} else {
		report, err = op.waitForSelected(ctx, t, options)
	}
	op.warnOf(report, nil)
	if err != nil {
		return Awaited{}, op.failuresOf(report, err, contents.Contents{})
	}
	return awaitedIn(report, t), nil
}

func (op Operation) waitForSelected(ctx context.Context, t Target, options apply.Options) (apply.Report, error) {
	cluster := op.Client.Cluster
	looking, cancel := context.WithTimeout(ctx, cmp.Or(op.Timeout, op.Client.Settings.timeout(), defaultTimeout))
	defer cancel()
	kinds, err := cluster.ResolveAll(looking, t.kindName())
	for errors.Is(err, apply.ErrUnknownKind) && t.APIVersion != "" && looking.Err() == nil { // as for one object, its CRD may come later
		kinds, err = cluster.ResolveAll(looking, t.kindName())
	}
	if err == nil {
		_, err = cluster.SelectAll(looking, kinds, t.selection(true))
	}
	if err != nil {
		return apply.Report{}, err
	}
	return cluster.WaitSelected(ctx, kinds, t.selection(true), options)
}

func (t Target) selection(wait bool) apply.SelectOptions {
	return apply.SelectOptions{Namespace: t.Namespace, Labels: t.Selector, Wait: wait}
}

// FoundMany is what the refresh of a wait on many objects has found.
type FoundMany struct {
	Awaited
	// Gone says that nothing matches, or that there is no such release. Unready says what else is wrong.
	Gone    bool
	Unready error
}

// RefreshMany checks whether the objects of such a wait are still ready.
func (op Operation) RefreshMany(ctx context.Context, t Target, own Settings) (FoundMany, error) {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	options := apply.Options{Namespace: t.Namespace, HealthOnly: true, Await: append(op.waitOptions(own), await.LogLines(0))}
	var report apply.Report
	var err error
	if t.HelmRelease != "" {
		report, err = op.Client.Cluster.StatusHelm(ctx, t.HelmRelease, options)
	} else {
		report, err = op.statusOfSelected(ctx, t, options)
	}
	switch {
	case cannotTell(err):
		return FoundMany{}, err
	case len(report.Items) == 0 && (err == nil || errors.Is(err, await.ErrGone) || errors.Is(err, apply.ErrUnknownKind)):
		return FoundMany{Gone: true}, nil
	}
	op.warnOf(report, func(warning string) bool { return strings.HasPrefix(warning, settings.Ignoring) })
	return FoundMany{Awaited: awaitedIn(report, t), Unready: err}, nil
}

func (op Operation) statusOfSelected(ctx context.Context, t Target, options apply.Options) (apply.Report, error) {
	cluster := op.Client.Cluster
	kinds, err := cluster.ResolveAll(ctx, t.kindName())
	if err != nil {
		return apply.Report{}, err
	}
	refs, err := cluster.SelectAll(ctx, kinds, t.selection(false))
	if len(refs) > 0 { // only a selection that may wait leaves out what is being deleted, or has been replaced
		looking, cancel := context.WithTimeout(ctx, contactLimit)
		defer cancel()
		refs, err = cluster.SelectAll(looking, kinds, t.selection(true))
	}
	if errors.Is(err, await.ErrTimeout) && ctx.Err() == nil {
		return apply.Report{}, nil
	}
	if len(refs) == 0 {
		return apply.Report{}, err
	}
	objects := make([]*unstructured.Unstructured, len(refs))
	for i, ref := range refs {
		objects[i] = ref.Object()
	}
	return cluster.Status(ctx, objects, options)
}

func awaitedIn(report apply.Report, t Target) Awaited {
	var members []Member
	confirmed := true
	for _, item := range report.Items {
		noLongerCounts := item.Result.Object == nil && (item.Result.State == awaiters.Gone || item.Result.State == awaiters.Terminating)
		if !noLongerCounts {
			members, confirmed = append(members, memberOf(item, contents.Contents{}, t.Namespace)), confirmed && item.Result.Confirmed
		}
	}
	return Awaited{Confirmed: confirmed, Addresses: Addresses(members)}
}
