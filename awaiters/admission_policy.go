package awaiters

import "github.com/kubeawait/kubeawait/internal/status"

// policyTypeChecked waits for the type check of a ValidatingAdmissionPolicy. Its findings are only
// warnings: the policy is enforced all the same, and may be right for the objects that it meets.
func policyTypeChecked(s Snapshot) Verdict {
	if !status.Current(s.Live) {
		return passAfter(s, noStatusGrace, "not yet type-checked", "no controller has type-checked it").Wanting("a type check")
	}
	v := Ready.Because("type-checked")
	findings, _ := status.Field(s.Live.Object, "status", "typeChecking", "expressionWarnings").([]any)
	for _, finding := range findings {
		field, _ := status.Field(finding, "fieldRef").(string)
		warning, _ := status.Field(finding, "warning").(string)
		v = v.Warning("%s: %s", field, warning)
	}
	return v
}
