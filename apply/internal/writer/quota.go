package writer

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeawait/kubeawait/apply/internal/core"
	"github.com/kubeawait/kubeawait/internal/status"
)

// exceededQuota has the amounts of the resources that a creation would exceed, each as name=quantity,name=quantity.
var exceededQuota = regexp.MustCompile(`exceeded quota: .*, requested: (\S+), used: (\S+), limited: (\S+)`)

// fitsOnceGone reports whether a refusal is by a quota in which the live object's going is known to make enough room.
func fitsOnceGone(in core.Input, refusal error) bool {
	amounts := exceededQuota.FindStringSubmatch(refusal.Error())
	if amounts == nil {
		return false
	}
	used, limits := quantities(amounts[2]), quantities(amounts[3])
	for name, total := range quantities(amounts[1]) {
		total.Add(used[name])
		total.Sub(shareOf(in, name))
		if total.Cmp(limits[name]) > 0 {
			return false
		}
	}
	return true
}

// shareOf returns how much of a quota's resource the live object takes, or less.
func shareOf(in core.Input, name string) (share resource.Quantity) {
	spec, phase := status.Map(in.Live.Object, "spec"), status.Field(in.Live.Object, "status", "phase")
	class, _ := spec["storageClassName"].(string)
	name = strings.TrimPrefix(name, class+".storageclass.storage.k8s.io/")
	switch {
	case name == "count/"+in.Resource.GroupResource().String():
		share.Set(1)
	case phase == "Succeeded" || phase == "Failed": // a Pod that has ended takes nothing else
	case name == in.Resource.Resource, name == "services.loadbalancers" && spec["type"] == "LoadBalancer":
		share.Set(1)
	case name == "services.nodeports":
		share.Set(int64(len(nodePorts(spec))))
	default:
		kind, what, _ := strings.Cut(name, ".")
		if kind != "requests" && kind != "limits" {
			kind, what = "requests", name
		}
		holders, _ := spec["containers"].([]any)
		if spec["resources"] != nil { // as in a claim; a Pod's own stand for those of its containers
			holders = []any{spec}
		}
		for _, holder := range holders {
			text, _ := status.Field(holder, "resources", kind, what).(string)
			amount, _ := resource.ParseQuantity(text) // it is zero for none
			share.Add(amount)
		}
	}
	return share
}

func quantities(text string) map[string]resource.Quantity {
	all := map[string]resource.Quantity{}
	for pair := range strings.SplitSeq(text, ",") {
		name, amount, _ := strings.Cut(pair, "=")
		all[name], _ = resource.ParseQuantity(amount) // the server has formatted it
	}
	return all
}
