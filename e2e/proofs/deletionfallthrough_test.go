package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/deletionfallthrough/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/deletionfallthrough/mended"
)

// The harm: while another finalizer holds the object, the Secret that was cleaned up is made again.
func TestDeletionFallthrough(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "deletionfallthrough", func(s *stage) bool {
		obj := s.configMap(ours, theirs)
		s.settle(obj)
		s.require(s.exists(secretOf(obj)), "the Secret is made")
		s.delete(obj)
		s.settle(obj)
		return s.exists(secretOf(obj))
	})
}
