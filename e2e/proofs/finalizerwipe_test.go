package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/finalizerwipe/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/finalizerwipe/mended"
)

// The harm: the object goes before another controller has cleaned up.
func TestFinalizerWipe(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "finalizerwipe", func(s *stage) bool {
		obj := s.configMap(ours, theirs)
		s.delete(obj)
		s.settle(obj)
		s.require(!s.has(obj, ours), "our finalizer is removed")
		return !s.exists(obj)
	})
}
