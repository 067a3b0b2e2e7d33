package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeawait/kubeawait/apply"
)

// targets says which objects a verb is about: those in files, named ones, or those
// of some kinds that a selector matches.
type targets struct {
	files     []string
	recursive bool

	named []named

	kinds              []string
	selector           string
	all, allNamespaces bool
}

type named struct{ kind, name string }

func (t *targets) bindSelector(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&t.selector, "selector", "l", "", "the objects of KIND, or of a category such as all, whose `labels` match, such as app=web")
	cmd.Flags().BoolVar(&t.all, "all", false, "all objects of KIND, or of a category")
	cmd.Flags().BoolVarP(&t.allNamespaces, "all-namespaces", "A", false, "with -l or --all, look in every namespace")
}

func (t *targets) none() bool { return len(t.files)+len(t.named)+len(t.kinds) == 0 }

// parse takes kubectl's forms: KIND/NAME..., KIND NAME..., and KIND[,KIND] with a selector.
func (t *targets) parse(args []string) error {
	selecting := t.selector != "" || t.all
	switch {
	case len(t.files) > 0 && (len(args) > 0 || selecting):
		return errors.New("give either files or objects of the cluster, not both; each file needs its own -f")
	case t.allNamespaces && !selecting:
		return errors.New("--all-namespaces needs -l or --all")
	case t.all && t.selector != "":
		return errors.New("give either -l or --all, not both")
	case selecting && (len(args) != 1 || strings.Contains(args[0], "/")):
		return errors.New("-l and --all need a kind and no name, as in: pods -l app=web")
	case selecting:
		t.kinds = strings.Split(args[0], ",")
		if slices.Contains(t.kinds, "") {
			return fmt.Errorf("%q is not a kind, or a list such as deploy,svc", args[0])
		}
		if _, err := labels.Parse(t.selector); err != nil {
			return fmt.Errorf("-l %s: %w", t.selector, err)
		}
		return nil
	}
	prefix := ""
	if len(args) > 1 && !strings.Contains(args[0], "/") {
		prefix, args = args[0]+"/", args[1:]
	}
	for _, arg := range args {
		kind, name, _ := strings.Cut(prefix+arg, "/")
		extension := strings.ToLower(arg[strings.LastIndex(arg, ".")+1:])
		switch {
		case isKindName(kind, name):
			t.named = append(t.named, named{kind, name})
		case extension == "yaml" || extension == "yml":
			return fmt.Errorf("to read a file, write -f %s", arg)
		default:
			return fmt.Errorf("%q is not KIND/NAME, such as deploy/web", prefix+arg)
		}
	}
	return nil
}

func isKindName(kind, name string) bool {
	return strings.Trim(kind, ".") != "" && name != "" && !strings.Contains(name, "/")
}

// lookUp returns a stub for each object that the arguments name or select.
func (t *targets) lookUp(ctx context.Context, client *apply.Client, namespace string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	kinds := map[string]apply.Kind{}
	for _, target := range t.named {
		if _, known := kinds[target.kind]; !known {
			kind, err := client.Resolve(ctx, target.kind)
			if err != nil {
				return nil, err
			}
			kinds[target.kind] = kind
		}
		objects = append(objects, kinds[target.kind].Ref(namespace, target.name).Object())
	}
	selected, err := client.ResolveKinds(ctx, t.kinds...)
	if err != nil || len(selected) == 0 {
		return objects, err
	}
	matches, err := client.SelectKinds(ctx, selected, t.selection(namespace))
	for _, ref := range matches {
		objects = append(objects, ref.Object())
	}
	return objects, err
}

func (t *targets) selection(namespace string) apply.SelectOptions {
	return apply.SelectOptions{Namespace: namespace, AllNamespaces: t.allNamespaces, Labels: t.selector}
}

// describe returns the selection as it was typed.
func (t *targets) describe() string {
	if t.all {
		return strings.Join(t.kinds, ",") + " --all"
	}
	return strings.Join(t.kinds, ",") + " -l " + t.selector
}
