package view

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/kubeawait/kubeawait/apply"
)

// releaseRecord is a line of list -o json. Scripts read it: add fields, and change none.
type releaseRecord struct {
	Name       string    `json:"name"`
	Namespace  string    `json:"namespace"`
	Version    string    `json:"version"`
	Size       int       `json:"size"`
	Created    time.Time `json:"created"`
	Updated    time.Time `json:"updated"`
	AgeSeconds int       `json:"ageSeconds"`

	Deleted bool   `json:"deleted,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Releases prints the releases of a namespace, which is empty for all.
func (v *View) Releases(releases []apply.Release, namespace string) error {
	for _, release := range releases {
		if release.Err != nil {
			v.Warn(release.Err.Error())
		}
	}
	switch {
	case v.JSON:
		return v.printResult(jsonLines(releases, releaseRecordOf))
	case len(releases) > 0:
		return v.printResult(releaseTable(releases, namespace == ""))
	default:
		v.mu.Lock()
		defer v.mu.Unlock()
		v.queue(join(" in namespace ", "no releases", clean(namespace)))
	}
	return nil
}

func releaseRecordOf(r apply.Release) releaseRecord {
	record := releaseRecord{
		Name: r.Name, Namespace: r.Namespace, Version: r.Version, Size: r.Size, Deleted: r.Deleted,
		Created: r.Created.UTC(), Updated: r.Updated.UTC(), AgeSeconds: int(r.Age.Seconds()),
	}
	if r.Err != nil {
		record.Error = r.Err.Error()
	}
	return record
}

func releaseTable(releases []apply.Release, withNamespace bool) string {
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	addRow := func(namespace string, cells ...string) {
		if !withNamespace {
			namespace = ""
		}
		_, _ = fmt.Fprintln(columns, join("\t", namespace, strings.Join(cells, "\t"))) // a Builder takes every write
	}
	addRow("NAMESPACE", "NAME", "VERSION", "SIZE", "AGE", "UPDATED")
	for _, r := range releases {
		size, updated := strconv.Itoa(r.Size), duration.HumanDuration(max(r.Age-r.Updated.Sub(r.Created), 0))+" ago"
		switch {
		case r.Err != nil:
			size, updated = "?", updated+" (unreadable)"
		case r.Deleted:
			updated += " (deleted, but for objects that had to stay)"
		}
		addRow(clean(r.Namespace), clean(r.Name), cmp.Or(clean(r.Version), "-"), size, duration.HumanDuration(r.Age), updated)
	}
	_ = columns.Flush()
	return table.String()
}
