package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/kubeawait/kubeawait/internal/kube"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/status"
)

// schemaLag is how long the API server may go by a CRD's earlier schema.
const schemaLag = 5 * time.Second

// serverSideApply writes the target's manifest. Beforehand it sees to it that the right
// manager owns the fields of t.live, since that decides which of them the write removes.
func (c *Client) serverSideApply(ctx context.Context, t *target, options WriteOptions) (*unstructured.Unstructured, error) {
	if t.generated && t.live != nil {
		return nil, &Error{Ref: t.ref, Reason: ErrRefused, Message: "the generated name is taken; try again"}
	}
	force := options.Force || t.settings.Force != nil && *t.settings.Force
	request := metav1.PatchOptions{FieldManager: t.manager(options), Force: &force, FieldValidation: metav1.FieldValidationStrict}
	owner := cmp.Or(t.formerManager(options), request.FieldManager)
	keepReplicas, err := c.leavesReplicasToAutoscaler(ctx, t, owner)
	if err != nil {
		return nil, err
	}
	if !options.DryRun && owner == request.FieldManager && !keepReplicas {
		return c.patch(ctx, t, t.manifest, request)
	}

	// A dry run also goes ahead of a change of owners, so that a refused write changes nothing.
	manifest, rehearsed, dryRun := t.manifest, t.manifest, request
	dryRun.FieldManager, dryRun.DryRun = owner, []string{metav1.DryRunAll}
	if keepReplicas {
		manifest, rehearsed = withReplicas(manifest, nil), withReplicas(manifest, status.Map(t.live.Object, "spec")["replicas"])
	}
	object, err := c.patch(ctx, t, rehearsed, dryRun)
	if err != nil || options.DryRun {
		return object, err
	}
	err = c.editManagedFields(ctx, t, func(live *unstructured.Unstructured) error {
		if keepReplicas {
			managed.Disown(live, owner, "spec", "replicas")
		}
		return managed.HandOver(live, owner, request.FieldManager)
	})
	if err != nil {
		return nil, err
	}
	return c.patch(ctx, t, manifest, request)
}

// patch sends one server-side apply.
func (c *Client) patch(ctx context.Context, t *target, manifest *unstructured.Unstructured, request metav1.PatchOptions) (object *unstructured.Unstructured, err error) {
	body, err := applyBody(manifest)
	if err != nil {
		return nil, invalid(t.ref, "it is not JSON: %v", err)
	}
	dryRun := len(request.DryRun) > 0
	again := func(err error, elapsed time.Duration) bool {
		switch {
		case apierrors.IsNotFound(err) && !namesAnObject(err): // the kind is just coming, or has just gone
			c.cluster.Discovery.Forget(t.ref.GroupVersionKind())
			return elapsed < kindPatience || !kube.IsAbsent(err) && !c.withdrawn(ctx, t.resource)
		case t.definer != nil && !dryRun && offSchema(err):
			return elapsed < schemaLag
		}
		return passing(err, elapsed) && (!dryRun || !apierrors.IsForbidden(err))
	}
	uncertain := false
	err = c.call(ctx, t.retries(again), func(ctx context.Context) (err error) {
		sent := ctx.Err() == nil
		object, err = c.resource(t).Patch(ctx, t.ref.Name, types.ApplyPatchType, body, request)
		uncertain = uncertain || sent && !dryRun && mayBeStored(err)
		return err
	})
	err = c.explain(ctx, t, err)
	if e := (*Error)(nil); errors.As(err, &e) {
		e.Uncertain = uncertain
		return nil, e
	}
	return object, nil
}

// applyBody returns JSON that means the same when it is read as YAML, as the API server
// reads the body of an apply. JSON may hold some characters unescaped that a YAML parser
// refuses, or takes for a line break.
func applyBody(manifest *unstructured.Unstructured) ([]byte, error) {
	encoded, err := json.Marshal(manifest.Object)
	body := make([]byte, 0, len(encoded))
	for _, character := range string(encoded) {
		if character >= 0x7f && character <= 0x9f || character == 0xfffe || character == 0xffff {
			body = fmt.Appendf(body, `\u%04x`, character)
		} else {
			body = utf8.AppendRune(body, character)
		}
	}
	return body, err
}

// namesAnObject reports whether a NotFound is about an object, such as the
// namespace, and not about the resource.
func namesAnObject(err error) bool { return strings.Contains(err.Error(), `" not found`) }

// offSchema reports whether the object does not fit the schema of its kind.
func offSchema(err error) bool {
	return apierrors.IsInvalid(err) || strings.Contains(err.Error(), "failed to create typed patch object")
}

func mayBeStored(err error) bool {
	var status apierrors.APIStatus
	if errors.As(err, &status) {
		return status.Status().Code >= http.StatusInternalServerError &&
			!malformed.MatchString(err.Error()) && !strings.Contains(err.Error(), "failed calling webhook")
	}
	return err != nil && !utilnet.IsConnectionRefused(err)
}
