package await

import "github.com/kubeawait/kubeawait/await/internal/wake"

// signals are a wait's watch channels, which each say only "look again". The names are those of a Deployment:
// for any kind, replicaSets is the channel of its first relation, and pods that of its second.
type signals struct{ object, replicaSets, pods, others wake.Signal }

func newSignals() signals {
	return signals{wake.NewSignal(), wake.NewSignal(), wake.NewSignal(), wake.NewSignal()}
}

func (s signals) drain() {
	for _, signal := range []wake.Signal{s.object, s.replicaSets, s.pods, s.others} {
		select {
		case <-signal:
		default:
		}
	}
}
