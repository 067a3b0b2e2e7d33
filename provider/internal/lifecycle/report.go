package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/internal/text"
)

// MaxReported bounds the failures, and the warnings, that an operation on many objects reports.
const MaxReported = 10

// QuietLook has the options of a refresh of many objects. It shows one line for each that is not ready, and so needs no logs.
var QuietLook = []await.Option{await.LogLines(0), await.OnProgress(func(await.Progress) {})}

// Failures is the error of an operation on many objects. It reads as the one that decided the outcome.
type Failures struct {
	// All has that one first, and then the worst of the others.
	All []error
}

func (f *Failures) Error() string { return f.All[0].Error() }

// Unwrap returns the error that decided the outcome.
func (f *Failures) Unwrap() error { return f.All[0] }

// Each returns the errors that a host should show for one, which may be nil.
func Each(err error) []error {
	var failures *Failures
	switch {
	case errors.As(err, &failures):
		return failures.All
	case err != nil:
		return []error{err}
	}
	return nil
}

// Locate returns the place of an object's manifest in a resource's inputs, such as manifests[0]:12, or "". It may be nil.
type Locate func(await.Ref) string

// FailuresOf returns the error of a call as [Failures], with a refused manifest's place in the texts.
func (op Operation) FailuresOf(report apply.Report, err error, locate Locate) error {
	if err == nil {
		return nil
	}
	var others []error
	var unfinished []string
	for _, item := range report.Items {
		if item.Unfinished {
			unfinished = append(unfinished, item.Ref.String())
		}
		if item.Err != nil && !errors.Is(err, item.Err) {
			others = append(others, item.Err)
		}
	}
	slices.SortStableFunc(others, await.WorstFirst)
	all := append([]error{err}, others[:min(len(others), MaxReported-1)]...)
	for i, failure := range all {
		all[i] = op.InContext(failure, locate)
	}
	if errors.Is(err, context.Canceled) && unfinished != nil {
		all[0] = fmt.Errorf("%w before the end of the work on %s", all[0], text.List(unfinished, MaxReported))
	}
	return &Failures{all}
}

// InContext rewrites a refusal for the host: it names inputs in the place of flags, and begins with the place of the manifest.
func (op Operation) InContext(err error, locate Locate) error {
	var refusal *apply.Error
	if !errors.As(err, &refusal) {
		return err
	}
	reworded := *refusal
	reworded.Message = op.Client.Host.Reword(refusal.Message)
	isAboutManifest := errors.Is(err, apply.ErrRefused) || errors.Is(err, await.ErrInvalid)
	if locate == nil || !isAboutManifest || locate(refusal.Ref) == "" {
		return &reworded
	}
	return fmt.Errorf("%s: %w", locate(refusal.Ref), &reworded)
}

// WarnOf passes on the warnings of a report. One that several objects share is given once.
func (op Operation) WarnOf(report apply.Report, chosen func(warning string) bool) {
	var warnings []string
	objects := map[string][]string{}
	for _, item := range report.Items {
		for _, warning := range item.Result.Warnings {
			if chosen != nil && !chosen(warning) {
				continue
			}
			if objects[warning] == nil {
				warnings = append(warnings, warning)
			}
			objects[warning] = append(objects[warning], item.Ref.String())
		}
	}
	for _, warning := range warnings {
		op.Warn(text.List(objects[warning], MaxReported), op.Client.Host.Reword(warning))
	}
}

// CannotTell reports whether an error is about a request, and says nothing of the object.
func CannotTell(err error) bool {
	return errors.Is(err, await.ErrUnobservable) || errors.Is(err, await.ErrTimeout) || errors.Is(err, context.Canceled)
}
