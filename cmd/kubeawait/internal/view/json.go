package view

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/text"
)

// record is a line of -o json. Scripts read it: add fields, and change none.
type record struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Namespace  string         `json:"namespace"`
	Name       string         `json:"name"`
	State      awaiters.State `json:"state"`
	Confirmed  bool           `json:"confirmed"`
	Outdated   bool           `json:"outdated"`
	Message    string         `json:"message"`

	Action         apply.Action     `json:"action,omitempty"`
	Hook           string           `json:"hook,omitempty"`
	Unfinished     bool             `json:"unfinished,omitempty"`
	Why            string           `json:"why,omitempty"`
	Paths          []string         `json:"paths,omitempty"`
	Diff           string           `json:"diff,omitempty"`
	Rule           string           `json:"rule,omitempty"`
	Done           int              `json:"done,omitempty"`
	Total          int              `json:"total,omitempty"`
	ElapsedSeconds float64          `json:"elapsedSeconds,omitempty"`
	Warnings       []string         `json:"warnings,omitempty"`
	Causes         []awaiters.Cause `json:"causes,omitempty"`
	Error          string           `json:"error,omitempty"`
	Try            string           `json:"try,omitempty"`
}

// jsonLines has a line for each item.
func jsonLines[T any, R record | releaseRecord](items []T, recordOf func(T) R) string {
	var all, line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		line.Reset()
		_ = encoder.Encode(recordOf(item)) // a record holds nothing that JSON cannot
		all.WriteString(text.JSON(strings.TrimSpace(line.String())) + "\n")
	}
	return all.String()
}

func recordOf(item apply.Item) record {
	ref, result := item.Ref, item.Result
	r := record{
		APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name,
		State: result.State, Confirmed: result.Confirmed, Outdated: item.Outdated, Message: result.Message,
		Action: item.Action, Hook: item.Hook, Diff: item.Diff, Unfinished: item.Unfinished, Why: item.Why, Paths: item.Paths, Rule: result.Rule,
		Done: result.Done, Total: result.Total, ElapsedSeconds: float64(result.Elapsed.Milliseconds()) / 1000,
		Warnings: result.Warnings, Causes: result.Causes,
	}
	if item.Err != nil {
		r.Error = item.Err.Error()
	}
	var failure *await.Error
	if errors.As(item.Err, &failure) {
		r.Causes, r.Try = failure.Causes, failure.Try
	}
	return r
}
