package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/nodenotfound/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/nodenotfound/mended"
)

// The harm: the Pod stays terminating.
func TestNodeNotFound(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "nodenotfound", func(s *stage) bool {
		pod := s.pod(s.meta(ours))
		s.delete(pod)
		s.settle(pod)
		return s.exists(pod)
	})
}
