package proofs

import (
	"testing"

	faulty "github.com/finalizerlint/finalizerlint/e2e/proofs/unsavedfinalizer/faulty"
	mended "github.com/finalizerlint/finalizerlint/e2e/proofs/unsavedfinalizer/mended"
)

// The harm: the reconcile succeeds, and the finalizer is not on the object.
func TestUnsavedFinalizer(t *testing.T) {
	prove[faulty.Reconciler, mended.Reconciler](t, "unsavedfinalizer", func(s *stage) bool {
		obj := s.configMap()
		s.require(s.reconcile(obj) == nil, "the reconcile succeeds")
		return !s.has(obj, ours)
	})
}
