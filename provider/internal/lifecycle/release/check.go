package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/text"
	"github.com/kubeawait/kubeawait/provider/internal/contents"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

// Check makes a dry run of a plan, and warns of what the plan could not tell. Its error fails the plan.
func Check(ctx context.Context, op lifecycle.Operation, p Plan) error {
	for _, o := range p.after.Objects {
		op.Client.NotePlanned(p.mentioned[o] || p.stored.Record.Imported, o.Unstructured)
	}
	if p.planned.NoCheck || !p.writes || p.planned.Name == "" || p.planned.Namespace == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lifecycle.CheckLimit+time.Duration(len(p.after.Objects))*perObjectLimit)
	defer cancel()
	served := map[schema.GroupVersionKind]bool{}
	manifests := p.after.Manifests(func(o *contents.Object) bool {
		kind := o.GroupVersionKind()
		if _, asked := served[kind]; !asked {
			served[kind] = op.Serves(ctx, kind)
		}
		return served[kind]
	})
	if manifests == nil {
		return nil
	}
	exists := p.stored.Record.Holder != "" || checkCreation(ctx, op, p)
	options := applyOptions(op, p.stored, p.planned, p.before, p.after)
	options.DryRun, options.Prune = true, exists && !p.Partial
	report, err := op.Client.Cluster.Apply(ctx, manifests, options)
	op.Client.NoteDryRun(err)
	whole := !p.Partial && len(manifests) == len(p.after.Objects)
	switch {
	case err == nil:
		warnOfSurprises(op, p, report)
		op.WarnOf(report, func(warning string) bool { return !strings.HasPrefix(warning, "not "+string(apply.Pruned)) })
	case len(report.Items) == 0 && whole && errors.Is(err, await.ErrInvalid) && !errors.Is(err, apply.ErrUnknownKind):
		return op.InContext(err, placeIn(p.after))
	}

	kindStays := func(kind schema.GroupVersionKind) bool {
		mayBeInUnknownText := p.Partial && !resources.BuiltIn(kind.Group)
		return !mayBeInUnknownText && op.Client.KindStays(ctx, kind, p.planned.Manager())
	}
	var fatal []error
	warned := 0
	for _, item := range report.Items {
		switch {
		case len(fatal) == lifecycle.MaxReported:
		case errors.Is(item.Err, apply.ErrSchema) && kindStays(item.Ref.GroupVersionKind()):
			fatal = append(fatal, op.InContext(item.Err, placeIn(p.after)))
		case errors.Is(item.Err, apply.ErrRefused) && !errors.Is(item.Err, apply.ErrNoNamespace) && warned < lifecycle.MaxReported:
			op.WarnOfRefusal(op.InContext(item.Err, placeIn(p.after)))
			warned++
		}
	}
	if fatal == nil {
		return nil
	}
	return &lifecycle.Failures{All: fatal}
}

// checkCreation warns if a new resource's release exists, and reports whether the Create will go on with it.
// A refusal cannot fail the plan: the host may be about to delete that release, to replace it.
func checkCreation(ctx context.Context, op lifecycle.Operation, p Plan) bool {
	exists, err := refuseExisting(ctx, op, p.planned, p.after)
	var held *HeldError
	switch {
	case errors.As(err, &held) && !p.Partial:
		op.Warn("The creation will be refused, unless this run first deletes the release", held.Error())
	case err == nil && exists:
		op.Warn("The release "+p.planned.String()+" exists", "An earlier attempt, or a resource that this one replaces, seems to have made it. The run goes on with it.")
	}
	return exists && err == nil
}

// warnOfSurprises says where a dry run differs from the plan.
func warnOfSurprises(op lifecycle.Operation, p Plan, report apply.Report) {
	var lines []string
	for _, item := range report.Items {
		line := p.surprise(item)
		if line != "" {
			lines = append(lines, line)
		}
	}
	if lines != nil {
		op.Warn("A dry run of the release "+p.planned.String()+" corrects its list of changes", "The run will\n  "+strings.Join(lines, "\n  "))
	}
}

// surprise returns what a dry run would do to one object, if the plan says otherwise.
func (p Plan) surprise(item apply.Item) string {
	o, earlier, planned := p.after.Find(item.Ref), p.before.Find(item.Ref), p.pruned[objectKey(item.Ref)]
	switch {
	case o != nil && o.Hook.IsHook():
		return p.surpriseOfHook(o, item)
	case o != nil && !o.Lasts(), earlier != nil && earlier.GetName() == "": // a generated name is new each time
	case o != nil && item.Action == apply.Pruned: // the dry run lacks a manifest whose version is not served yet
	case item.Action == apply.Kept && planned:
		return fmt.Sprintf("keep %s: %s", item.Ref, item.Result.Message)
	case item.Action == apply.Pruned && !planned:
		return "prune " + item.Ref.String()
	case item.Action == apply.Replaced:
		return "delete " + item.Ref.String() + " and create it anew"
	case o == nil || p.mentioned[o]:
	case item.Action == apply.Created:
		return "create " + item.Ref.String()
	case item.Action == apply.Updated && item.Paths != nil:
		return fmt.Sprintf("update %s: %s", item.Ref, text.List(item.Paths, lifecycle.MaxReported))
	}
	return ""
}

func (p Plan) surpriseOfHook(o *contents.Object, item apply.Item) string {
	switch {
	case p.mentioned[o] && item.Action == apply.Skipped:
		return fmt.Sprintf("skip %s: %s", o, item.Result.Message)
	case !p.mentioned[o] && item.Hook != "" && o.RunsToAnEnd():
		return fmt.Sprintf("run the %s hook %s", item.Hook, o)
	}
	return ""
}

// NoteUnchanged is [lifecycle.Client.NotePlanned] for a release that stays as it is.
func NoteUnchanged(c *lifecycle.Client, r Resource) {
	defines := func(t contents.Text) bool { return strings.Contains(t.Content, lifecycle.CRDKind) }
	if slices.ContainsFunc(r.Texts, defines) {
		c.NotePlanned(false, r.earlierContents().Manifests(nil)...)
	}
}
