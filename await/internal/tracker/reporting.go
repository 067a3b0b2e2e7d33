package tracker

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/internal/flight"
	"github.com/kubeawait/kubeawait/internal/managed"
	"github.com/kubeawait/kubeawait/internal/resources"
	"github.com/kubeawait/kubeawait/internal/status"
)

const (
	// sampleSize is how many objects of a kind are looked at, to learn whether it reports.
	sampleSize = 20
	// sampleLifetime is how long a sample counts. A host may run for hours, and an operator may be installed meanwhile.
	sampleLifetime = 5 * time.Minute
)

// samples holds what the objects of each custom kind have shown.
type samples struct {
	mu    sync.Mutex
	kinds map[schema.GroupResource]sample
	lists flight.Group[schema.GroupResource, struct{}]
}

type sample struct {
	reports awaiters.Reporting
	listed  time.Time // zero if the objects were only seen in waits
}

// Reports says what is known so far of whether a kind's objects get a status.
func (s *Source) Reports(at Location) awaiters.Reporting {
	return max(at.Promises, s.samples.of(at).reports)
}

// NoteStatus takes note of an awaited object, for the waits on the others of its kind. A busy operator may take minutes to reach those.
func (s *Source) NoteStatus(at Location, live *unstructured.Unstructured) {
	if !resources.BuiltIn(at.Group) && managed.StatusWritten(live) {
		s.samples.add(at, sample{reports: shownBy(live)})
	}
}

// Sample lists a few objects of the kind, unless that has been done or can add nothing. If it fails, nothing is learned.
func (s *Source) Sample(ctx context.Context, at Location) {
	_, _ = s.samples.lists.Do(ctx, at.GroupResource(), func() (done struct{}, err error) {
		listed := s.samples.of(at).listed
		if s.Reports(at) == awaiters.ReportsReadiness || !listed.IsZero() && s.Clock.Since(listed) < sampleLifetime {
			return done, nil
		}
		return done, s.Cluster.Request(ctx, s.Clock, requestTimeout, func(ctx context.Context) error {
			client, few := s.Cluster.Dynamic.Resource(at.GroupVersionResource), metav1.ListOptions{Limit: sampleSize}
			list, err := client.List(ctx, few)
			if apierrors.IsForbidden(err) && at.Namespace != "" {
				list, err = client.Namespace(at.Namespace).List(ctx, few)
			}
			switch {
			case apierrors.IsForbidden(err):
				list = &unstructured.UnstructuredList{}
			case err != nil:
				return err
			}
			s.samples.add(at, sample{shownByAll(list.Items, s.Cluster.Now()), s.Clock.Now()})
			return nil
		})
	})
}

func (s *samples) of(at Location) sample {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.kinds[at.GroupResource()]
}

func (s *samples) add(at Location, found sample) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kinds == nil {
		s.kinds = map[schema.GroupResource]sample{}
	}
	known := s.kinds[at.GroupResource()]
	if known.reports > awaiters.ReportsNothing { // silence is no lasting evidence
		found.reports = max(found.reports, known.reports)
	}
	if found.listed.IsZero() {
		found.listed = known.listed
	}
	s.kinds[at.GroupResource()] = found
}

// shownByAll counts silence only in an object that its controller has had time for.
func shownByAll(objects []unstructured.Unstructured, clusterNow time.Time) (reports awaiters.Reporting) {
	for _, object := range objects {
		if managed.StatusWritten(&object) {
			reports = max(reports, shownBy(&object))
		} else if !clusterNow.IsZero() && clusterNow.Sub(object.GetCreationTimestamp().Time) >= status.Grace {
			reports = max(reports, awaiters.ReportsNothing)
		}
	}
	return reports
}

// shownBy is for an object that has a status.
func shownBy(object *unstructured.Unstructured) awaiters.Reporting {
	if _, found := status.Conditions(object).Find("Ready"); found {
		return awaiters.ReportsReadiness
	}
	return awaiters.ReportsStatus
}

// promisedBy reads one of the versions of a CRD.
func promisedBy(version any) (reports awaiters.Reporting) {
	declared := status.Map(version, "schema", "openAPIV3Schema", "properties", "status", "properties")
	switch {
	case declared["conditions"] != nil:
		reports = awaiters.ReportsConditions
	case declared["phase"] != nil || declared["observedGeneration"] != nil:
		reports = awaiters.ReportsStatus
	}
	columns, _ := status.Field(version, "additionalPrinterColumns").([]any)
	for _, column := range columns {
		path, _ := status.Field(column, "jsonPath").(string)
		path = strings.NewReplacer(" ", "", "'", `"`).Replace(path)
		switch {
		case strings.HasPrefix(path, `.status.conditions[?(@.type=="Ready")]`), slices.Contains([]string{".status.phase", ".status.state"}, path):
			return awaiters.ReportsReadiness
		case strings.HasPrefix(path, ".status.") || path == ".status":
			reports = max(reports, awaiters.ReportsStatus)
		}
	}
	return reports
}
