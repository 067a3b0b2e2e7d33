package provider

import (
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"github.com/kubeawait/kubeawait/apply"
	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
	"github.com/kubeawait/kubeawait/provider/terraform"
)

// reportFailures reports each failure in an error, which may be nil. next says what the next run does.
func reportFailures(err error, next string, diags *diag.Diagnostics) {
	for _, failure := range lifecycle.Each(err) {
		told := terraform.Diagnostics(await.Result{}, failure)[0]
		detail := told.Detail()
		if errors.Is(failure, apply.ErrConflict) {
			detail = "Set force_conflicts = true to take these fields over, or leave them out of the manifest."
		}
		diags.AddError(told.Summary(), strings.Trim(detail+"\n\n"+next, "\n"))
		next = ""
	}
}

// reportProblems reports each mistake in a resource's inputs at its attribute.
func reportProblems(problems []lifecycle.Problem, diags *diag.Diagnostics) {
	for _, problem := range problems {
		name, _, _ := strings.Cut(problem.Field, ".")
		if problem.Sensitive { // at the attribute, the host would quote its lines
			diags.AddError("Invalid "+name, problem.Message)
		} else {
			diags.AddAttributeError(path.Root(name), "Invalid "+name, problem.Message)
		}
	}
}

// reportCheck fails a plan for the error of its dry run, if there is one. It names no attribute, whose lines the host would quote.
func reportCheck(err error, diags *diag.Diagnostics) {
	advice := "A dry run found this, and nothing was written. A destroy begins with such a plan, unless it has -refresh=false."
	if errors.Is(err, apply.ErrSchema) {
		advice += " If the run itself makes the manifest valid, set no_check = true."
	}
	reportFailures(err, advice, diags)
}
