package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/finalizermismatch/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/finalizermismatch/mended"
)

// The harm: the object stays terminating.
func TestFinalizerMismatch(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "finalizermismatch", func(s *stage) bool {
		obj := s.configMap()
		s.settle(obj)
		s.require(s.has(obj, ours), "our finalizer is added")
		s.delete(obj)
		s.settle(obj)
		return s.exists(obj)
	})
}
