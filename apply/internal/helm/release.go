// Package helm reads the releases that Helm 3 and 4 store in a cluster.
//
// Helm keeps each revision in a Secret, or with HELM_DRIVER=configmap in a ConfigMap, that is named
// sh.helm.release.v1.NAME.vNUMBER and labelled owner=helm and name=NAME. It creates that as pending
// before it writes any object, and marks it deployed or failed after the last hook.
package helm

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/secret"
)

const maxNameLength = 53

// Reader makes a release's requests. Package writer documents them.
type Reader interface {
	Read(_ context.Context, _ core.Input, optional bool) (core.Input, error)
	List(context.Context, core.Listing, func(*unstructured.Unstructured)) error
	Follow(_ context.Context, _ core.Listing, look func([]*unstructured.Unstructured) (done bool, _ error)) error
}

// Release is a Helm release. It holds no state.
type Release struct {
	reader Reader
	// ref is not that of an object. It names the release in errors.
	ref await.Ref
}

// New checks the names, without I/O. The namespace is where Helm stores the release.
func New(reader Reader, name, namespace string) (Release, error) {
	namespace = cmp.Or(namespace, metav1.NamespaceDefault)
	switch {
	case len(name) > maxNameLength || len(validation.IsDNS1123Subdomain(name)) > 0:
		const rule = "lower-case letters, digits and inner dashes or dots, such as shop-eu"
		return Release{}, core.Invalid(await.Ref{}, "the Helm release name %q must be up to %d %s", name, maxNameLength, rule)
	case len(validation.IsDNS1123Label(namespace)) > 0:
		return Release{}, core.Invalid(await.Ref{}, "%q is not the name of a namespace", namespace)
	}
	return Release{reader, await.Ref{Kind: "Helm release", Namespace: namespace, Name: name}}, nil
}

// Newest returns the revision with the highest number. Of the others it reads only the metadata.
func (r Release) Newest(ctx context.Context) (Revision, error) {
	ctx = withoutLogs(ctx)
	h, err := r.list(ctx, kube.V1("", "secrets", "Secret"))
	if len(h.stored) == 0 && (err == nil || core.Forbidden.Has(err)) {
		inConfigMaps, otherErr := r.list(ctx, kube.V1("", "configmaps", "ConfigMap"))
		if len(inConfigMaps.stored) > 0 || otherErr != nil && !core.Forbidden.Has(otherErr) {
			h, err = inConfigMaps, otherErr
		}
	}
	switch {
	case err != nil:
		return Revision{}, err
	case len(h.stored) == 0:
		const message = "there is no Helm release %s in namespace %s; check the name and the namespace with helm list --all-namespaces"
		return Revision{}, &core.Error{Reason: await.ErrGone, Message: fmt.Sprintf(message, r.ref.Name, r.ref.Namespace)}
	}
	return r.read(ctx, h, h.newest())
}

// AwaitOutcome watches a pending revision until Helm has ended it, removed it or begun a later one. It returns
// the revision as it was last seen, also beside an error.
func (r Release) AwaitOutcome(ctx context.Context, rev Revision) (Revision, error) {
	ctx = withoutLogs(ctx)
	err := r.reader.Follow(ctx, r.listing(rev.storage), func(listed []*unstructured.Unstructured) (_ bool, err error) {
		rev, err = r.refresh(ctx, r.historyOf(rev.storage, listed), rev)
		return !rev.Pending(), err
	})
	if core.Interrupted.Has(err) {
		return rev, rev.unfinished(core.ContextError(ctx).Reason)
	}
	return rev, r.explain(err)
}

// Verify is an error if a deployed revision has since been replaced or uninstalled. Its objects
// may then be ready only because they were rolled back.
func (r Release) Verify(ctx context.Context, rev Revision) error {
	ctx = withoutLogs(ctx)
	h, err := r.list(ctx, rev.storage)
	if err == nil && h.newest() == rev.number+1 {
		var next Revision
		next, err = r.read(ctx, h, h.newest())
		if err == nil && next.Deployed() && next.digest == rev.digest {
			return nil // an upgrade that changed nothing
		}
	}
	if err == nil {
		rev, err = r.refresh(ctx, h, rev)
	}
	return cmp.Or(err, rev.Err(ctx))
}

// withoutLogs keeps client-go from logging the bodies of responses, as it does from verbosity 8 on.
func withoutLogs(ctx context.Context) context.Context { return logr.NewContext(ctx, logr.Discard()) }

// history is the metadata of a release's revisions, by number.
type history struct {
	storage kube.Resource
	stored  map[int]*unstructured.Unstructured
}

// newest returns 0 if there are no revisions.
func (h history) newest() (newest int) {
	for number := range h.stored {
		newest = max(newest, number)
	}
	return newest
}

func (r Release) listing(storage kube.Resource) core.Listing {
	return core.Listing{Resource: storage, Namespace: r.ref.Namespace, Labels: "owner=helm,name=" + r.ref.Name, MetadataOnly: true}
}

func (r Release) list(ctx context.Context, storage kube.Resource) (history, error) {
	var listed []*unstructured.Unstructured
	err := r.reader.List(ctx, r.listing(storage), func(object *unstructured.Unstructured) { listed = append(listed, object) })
	return r.historyOf(storage, listed), r.explain(err)
}

// historyOf passes over objects that only have Helm's labels, such as a backup under another name.
func (r Release) historyOf(storage kube.Resource, listed []*unstructured.Unstructured) history {
	h := history{storage, map[int]*unstructured.Unstructured{}}
	for _, object := range listed {
		number, _ := strconv.Atoi(object.GetName()[strings.LastIndex(object.GetName(), "v")+1:])
		if number > 0 && object.GetName() == r.storedAs(number) {
			h.stored[number] = object
		}
	}
	return h
}

func (r Release) storedAs(number int) string {
	return fmt.Sprintf("sh.helm.release.v1.%s.v%d", r.ref.Name, number)
}

// refresh returns a revision as it stands in a later history. It reads the revision only if that has changed.
func (r Release) refresh(ctx context.Context, h history, rev Revision) (Revision, error) {
	switch stored := h.stored[rev.number]; {
	case stored == nil || stored.GetUID() != rev.uid: // an install after an uninstall begins at 1 again
		rev.status = removed
	case stored.GetResourceVersion() != rev.resourceVersion:
		changed, err := r.read(ctx, h, rev.number)
		if err != nil {
			return rev, err
		}
		rev = changed
	}
	rev.newest = h.newest()
	return rev, nil
}

// read gets and decodes a revision. Like Helm, it goes by the status within, and not by the label that repeats it.
func (r Release) read(ctx context.Context, h history, number int) (Revision, error) {
	in := core.Reference(await.Ref{APIVersion: "v1", Kind: h.storage.Kind, Namespace: r.ref.Namespace, Name: r.storedAs(number)})
	in.Resource = h.storage
	in, err := r.reader.Read(ctx, in, false)
	if err != nil {
		return Revision{}, r.explain(err)
	}
	rev := Revision{Ref: in.Ref, release: r.ref, storage: h.storage, number: number, newest: h.newest(), uid: h.stored[number].GetUID()}
	if in.Live == nil || in.Live.GetUID() != rev.uid {
		rev.status = removed
		return rev, nil
	}
	rev.resourceVersion = in.Live.GetResourceVersion()
	if previous := h.stored[number-1]; previous != nil {
		rev.followsFailure = previous.GetLabels()["status"] == string(failed)
	}
	packed, _, _ := unstructured.NestedString(in.Live.Object, "data", "release")
	if in.IsSecret() {
		packed = secret.Data(in.Live)["release"]
	}
	rev.content, err = decode(ctx, packed, r.ref.Namespace)
	switch {
	case err != nil && ctx.Err() != nil:
		return Revision{}, core.ContextError(ctx)
	case err != nil:
		return Revision{}, core.Invalid(await.Ref{}, "revision %d of the %s cannot be read from the %s: %v", number, r.ref, in.Ref, err)
	}
	return rev, nil
}

// explain says what a refused request was for.
func (r Release) explain(err error) error {
	if !core.Forbidden.Has(err) {
		return err
	}
	const message = "reading the %s takes list and get on the Secrets, or the ConfigMaps, that Helm stores it in: %v"
	return core.Forbidden.New(await.ErrUnobservable, fmt.Sprintf(message, r.ref, err))
}
