package awaiters

import (
	"github.com/kubeawait/kubeawait/internal/shell"
	"github.com/kubeawait/kubeawait/internal/status"
)

// certificateIssued judges a CertificateSigningRequest. It gives an automatic approver a moment, but
// does not insist on approval, which a later step or a person often gives.
func certificateIssued(s Snapshot) Verdict {
	const wanted = "a certificate"
	conditions := status.Conditions(s.Live)
	if c, found := firstTrue(s, conditions, "Denied", "Failed"); found {
		return Failed.Because("%s", c).Wanting(wanted)
	}
	if certificate, _ := status.Field(s.Live.Object, "status", "certificate").(string); certificate != "" {
		return Ready.Because("issued")
	}
	if _, approved := firstTrue(s, conditions, "Approved"); approved {
		signer, _ := status.Field(s.Live.Object, "spec", "signerName").(string)
		v := Progressing.Because("approved, but not yet issued").Wanting(wanted)
		v.Try = "check that a signer for " + signer + " is running"
		return v
	}
	v := leaveToLaterStep(s, noStatusGrace, "not yet approved", "it has no certificate until someone approves it")
	v.Try = shell.Kubectl("", "certificate approve", []string{s.Live.GetName()})
	return v.Wanting(wanted)
}

// targetEvicted judges an EvictionRequest, and the Eviction that its controller makes of it.
func targetEvicted(s Snapshot) Verdict {
	if status.Field(s.Live.Object, "spec", "intent") == "Withdrawn" { // which ends as Failed
		return stored(s)
	}
	return endsWith("TargetEvicted", "Failed")(s)
}

// endsWith makes a rule for a request, which ends with one condition True or with one of the failures.
func endsWith(success string, failures ...string) Hook {
	return func(s Snapshot) Verdict {
		if c, found := firstTrue(s, status.Conditions(s.Live), failures...); found {
			return Failed.Because("%s", c).Wanting("%s=True", success)
		}
		return AllTrue(success)(s)
	}
}
