package fakecluster

import (
	"bytes"
	"context"
	"encoding/json"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kubeawait/kubeawait/clock"
)

var eventTypes = map[Effect]watch.EventType{Created: watch.Added, Updated: watch.Modified, Terminating: watch.Modified, Removed: watch.Deleted}

// stream is the body of a watch. An object that stops matching gives no event.
type stream struct {
	cluster *Cluster
	ctx     context.Context
	cancel  context.CancelFunc
	matches func(*unstructured.Unstructured) bool
	lag     time.Duration
	// version is the last resourceVersion that has been looked at.
	version int
	unread  bytes.Buffer
}

func (c *Cluster) watch(ctx context.Context, r request, lag time.Duration) (*stream, error) {
	matches, err := r.selector()
	if err != nil {
		return nil, err
	}
	s := &stream{cluster: c, matches: matches, lag: lag}
	s.version, _ = strconv.Atoi(r.query.Get("resourceVersion"))
	if s.version == 0 {
		s.version = len(c.changes)
		for _, object := range c.matching(matches) {
			if err := s.send(watch.Added, object); err != nil {
				return nil, err
			}
		}
	}
	s.ctx, s.cancel = context.WithCancel(ctx)
	return s, nil
}

func (s *stream) send(event watch.EventType, object *unstructured.Unstructured) error {
	return json.NewEncoder(&s.unread).Encode(map[string]any{"type": event, "object": object.Object})
}

func (s *stream) Read(p []byte) (int, error) {
	for s.unread.Len() == 0 {
		write, err := s.next()
		if err == nil && s.matches(write.Object) {
			// No two events come at one instant, or chance would decide whether the reader sees the first.
			err = clock.Sleep(s.ctx, s.cluster.clock, max(s.lag-s.cluster.clock.Since(write.Time), time.Nanosecond))
			if err == nil {
				err = s.send(eventTypes[write.Effect], write.Object)
			}
		}
		if err != nil {
			return 0, err
		}
	}
	return s.unread.Read(p)
}

// next waits for the cluster's next change.
func (s *stream) next() (Write, error) {
	for {
		s.cluster.mu.Lock()
		changes, changed := s.cluster.changes, s.cluster.changed
		s.cluster.mu.Unlock()
		if s.version < len(changes) {
			s.version++
			return changes[s.version-1], nil
		}
		select {
		case <-changed:
		case <-s.ctx.Done():
			return Write{}, s.ctx.Err()
		}
	}
}

func (s *stream) Close() error {
	s.cancel()
	return nil
}
