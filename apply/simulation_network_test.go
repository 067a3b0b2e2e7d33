package apply_test

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/kubeawait/kubeawait/apply/internal/fakecluster"
	"github.com/kubeawait/kubeawait/clock"
)

var errKilled = errors.New("the run was killed")

// network carries one run's requests to the cluster, and kills or holds up the run at one of them.
//
// A request's delays follow from the seed, the run, the request and how often the run has made it. So the order in which requests arrive
// does not depend on that of the goroutines that send them.
type network struct {
	cluster *fakecluster.Cluster
	seed    uint64
	call    *call
	cancel  context.CancelFunc
	// At pauseAt, onPause is called, and no request arrives until the pause is over.
	pauseAt point
	pause   time.Duration
	onPause func()

	mu      sync.Mutex
	repeats map[string]int
	// now is the last request that has arrived.
	now     point
	resumes time.Time
	killed  bool
}

func (n *network) RoundTrip(request *http.Request) (*http.Response, error) {
	there, back, lag := n.delays(request)
	sleep := func(d time.Duration) error { return clock.Sleep(request.Context(), clock.Real(), d) }
	if err := sleep(there); err != nil {
		return nil, err
	}
	held, isLast := n.arrive(request)
	if held > 0 {
		if err := sleep(held + there); err != nil {
			return nil, err
		}
	}
	response, err := n.deliver(request, isLast, lag)
	if err == nil {
		err = sleep(back)
	}
	if err != nil && response != nil {
		return nil, errors.Join(err, response.Body.Close())
	}
	return response, err
}

// delays are a few milliseconds, and now and then up to a second.
func (n *network) delays(request *http.Request) (there, back, watchLag time.Duration) {
	query := request.URL.Query()
	query.Del("timeoutSeconds")
	name := request.Method + " " + request.URL.Path + "?" + query.Encode()
	n.mu.Lock()
	defer n.mu.Unlock()
	n.repeats[name]++
	hash := sha256.Sum256(fmt.Append(nil, n.seed, n.call.name, name, n.repeats[name]))
	delay := func(i int) time.Duration {
		most := 20 * time.Millisecond
		if hash[31-i]%32 == 0 {
			most = time.Second
		}
		return 1 + time.Duration(binary.BigEndian.Uint64(hash[8*i:])%uint64(most))
	}
	return delay(0), delay(1), delay(2)
}

// arrive counts a request. It returns how long that is held up, and whether the run is killed at it.
func (n *network) arrive(request *http.Request) (held time.Duration, isLast bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.now.Then++
	if request.Method != http.MethodGet && !request.URL.Query().Has("dryRun") {
		n.now = point{Write: n.now.Write + 1}
	}
	if n.onPause != nil && n.now.reaches(n.pauseAt) {
		n.onPause()
		n.onPause, n.resumes = nil, time.Now().Add(n.pause)
		if n.now.Write == 0 { // a cluster that has never answered is soon given up on
			n.resumes = time.Now().Add(min(n.pause, time.Second))
		}
	}
	return time.Until(n.resumes), n.call.Killed && n.now.reaches(n.call.KilledAt)
}

func (p point) reaches(other point) bool {
	return p.Write > other.Write || p.Write == other.Write && p.Then >= other.Then
}

func (n *network) deliver(request *http.Request, isLast bool, lag time.Duration) (response *http.Response, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.killed && (!isLast || n.call.Stored) {
		response, err = fakecluster.Transport{Cluster: n.cluster, User: n.call.name, WatchLag: lag}.RoundTrip(request)
	}
	if n.killed || isLast {
		n.killed = true
		n.cancel()
		return response, errKilled
	}
	return response, err
}
