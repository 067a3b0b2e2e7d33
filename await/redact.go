package await

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/secret"
)

// Redact hides these strings in all progress, results and errors, also in base64 and with
// the escapes of URLs and JSON. The values of an awaited Secret, those of the Secrets that a
// quoted log's pod uses, and passwords in URLs are hidden without being named.
//
// Make the option once and pass it to many calls: they share the work of preparing it.
func Redact(secrets ...string) Option { return redactWith(secret.Named(secrets...)) }

// RedactSecrets is [Redact] for the values of the Secrets among these objects. Pass all the objects that are deployed
// together, because a value that is part of an object's or a container's name is left visible. So is a value of up to
// three bytes. One of four or five bytes is hidden only where it is a whole word.
func RedactSecrets(objects ...*unstructured.Unstructured) Option {
	return redactWith(secret.In(objects...))
}

func redactWith(redactor secret.Redactor) Option {
	return func(c *call) { c.redactor = c.redactor.And(redactor) }
}

// redactCauses returns copies that are safe to show.
func (r *reporter) redactCauses(causes []awaiters.Cause) []awaiters.Cause {
	causes = slices.Clone(causes)
	for i := range causes {
		c := &causes[i]
		for _, field := range []*string{&c.Summary, &c.Reason, &c.Detail, &c.Pod, &c.Container, &c.Event} {
			*field = r.redactor.Line(*field)
		}
		c.Try, c.Log, c.TerminationMessage = r.suggest(c.Try), r.redactor.Lines(c.Log), r.redactor.Lines(c.TerminationMessage)
		if c.ExitCode != nil {
			code := *c.ExitCode // it points into a shared pod
			c.ExitCode = &code
		}
	}
	return causes
}
