package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
)

// maxExplained bounds the failures that are explained in full.
const maxExplained = 10

// failures explains what went wrong, the worst first. For Status, it leaves out what would only repeat a row.
func failures(items []apply.Item, outcome error, mode Mode) (lines []string) {
	if !slices.ContainsFunc(items, started) && errors.Is(outcome, await.ErrUnobservable) {
		return []string{Explain(outcome)} // every object has this same error
	}
	var errs []error
	ofTheCall := outcome
	for _, item := range items {
		isOutcome := item.Err != nil && errors.Is(outcome, item.Err)
		if isOutcome {
			ofTheCall = nil
		}
		switch {
		case item.Err == nil, mode == Status && repeatsRow(item):
		case isOutcome:
			errs = slices.Insert(errs, 0, outcome)
		default:
			errs = append(errs, item.Err)
		}
	}
	slices.SortStableFunc(errs, await.WorstFirst)
	for _, failure := range errs[:min(len(errs), maxExplained)] {
		lines = append(lines, Explain(failure))
	}
	if more := len(errs) - maxExplained; more > 0 {
		lines = append(lines, fmt.Sprintf("error: %d more objects are not explained here; -o json has them all", more))
	}
	if ofTheCall != nil {
		lines = append(lines, Explain(ofTheCall))
	}
	return lines
}

func repeatsRow(item apply.Item) bool {
	var failure *await.Error
	hasCauses := errors.As(item.Err, &failure) && len(failure.Causes) > 0
	return errors.Is(item.Err, await.ErrGone) || errors.Is(item.Err, await.ErrNotReady) && !hasCauses
}

// Explain returns an error as the user sees it, in one line or several.
func Explain(err error) string {
	var (
		failure *await.Error
		refusal *apply.Error
	)
	switch {
	case errors.As(err, &failure) && !errors.Is(err, await.ErrInvalid):
		return "error: " + failure.Explain()
	case errors.As(err, &refusal) && errors.Is(err, apply.ErrConflict):
		return "error: " + clean(err.Error()) + "\n  try: --force-conflicts to take these fields over, or leave them out of the manifest"
	}
	return "error: " + clean(strings.Join(strings.Fields(err.Error()), " "))
}
