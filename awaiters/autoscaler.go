package awaiters

import (
	"encoding/json"

	"github.com/kubeawait/kubeawait/internal/status"
)

// autoscalerWarnings never makes an autoscaler wait: its first status takes 15 s,
// and its target may come later.
func autoscalerWarnings(s Snapshot) Verdict {
	conditions := status.Conditions(s.Live)
	var annotated []any // autoscaling/v1 has no field for them
	if json.Unmarshal([]byte(s.Live.GetAnnotations()["autoscaling.alpha.kubernetes.io/conditions"]), &annotated) == nil {
		conditions = status.ConditionsIn(map[string]any{"conditions": annotated})
	}
	v := stored(s)
	for _, c := range conditions {
		if c.False() && (c.Type == "AbleToScale" || c.Type == "ScalingActive") || c.True() && c.Type == "ScalingLimited" {
			v = v.Warning("%s", c)
		}
	}
	return v
}
